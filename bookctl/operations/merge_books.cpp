#include "operations/merge_books.hpp"

#include <cassert>

#include "formats/import/external_book.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/stored_games/maintenance.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {
namespace {

/// An existing book is rewritten in place, so that engines can keep it open and the merge can be undone.
book::Store open_merge_target(const std::filesystem::path& target) {
    try {
        return open_book(target, book::Store::Access::create);
    } catch (const book::Error& error) {
        if (error.code() != book::ErrorCode::not_a_book && error.code() != book::ErrorCode::damaged) throw;
        return {target, book::Store::Access::replace};
    }
}

formats::ExportCounts merge_inputs(book::LayeredBook& merged_book, const MergeBooksOptions& options) {
    const std::vector<std::filesystem::path>& paths = options.input_paths;
    book::Transaction transaction(merged_book.top(), book::Transaction::Kind::undoable, options.command);
    if (!options.merge.over && options.merge.partition.count == 1 &&
        std::ranges::all_of(paths, formats::is_polyglot_book)) {
        formats::merge_polyglot_books(transaction, merged_book, paths);
    } else {
        book::LayeredBook inputs = open_layered_book({paths.front(), {paths.begin() + 1, paths.end()}});
        const bool is_export = merged_book.top().path().empty();
        formats::merge_books_with_games(transaction, merged_book, inputs, options.merge,
                                        options.drop_games || is_export);
    }
    const formats::ExportCounts counts{.position_count = transaction.metadata().position_count,
                                       .move_count = transaction.metadata().move_count};
    transaction.commit(format_count(paths.size(), "book") + " merged");
    return counts;
}

}  // namespace

MergeBooksResult merge_books(const MergeBooksOptions& options) {
    assert(!options.input_paths.empty());
    formats::check_overwrite(options.target, options.input_paths, /*force=*/true);
    if (!options.force && std::filesystem::exists(options.target)) {
        throw formats::ProtectedFileError(options.target.string() +
                                          " exists; name a new output book first and then the input books");
    }
    const bool is_export = formats::find_export_format(options.target) != nullptr;
    book::LayeredBook merged_book(is_export ? book::Store::create_in_memory(options.target.string())
                                            : open_merge_target(options.target));
    MergeBooksResult result{.counts = merge_inputs(merged_book, options)};
    if (is_export) {
        result.export_result = export_book(merged_book, {.target = options.target, .force = options.force});
        result.counts = result.export_result->counts;
    }
    return result;
}

}  // namespace bookctl
