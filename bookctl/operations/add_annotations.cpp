#include "operations/add_annotations.hpp"

#include <fmt/format.h>

#include <cassert>

#include "formats/pgn/annotation_reader.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {
namespace {

book::Store open_annotated_book(const AddAnnotationsOptions& options) {
    if (!options.create_if_missing) return open_book(options.path, book::Store::Access::write);
    if (options.dry_run && !std::filesystem::exists(options.path))
        return book::Store::create_in_memory(options.path.string());
    return open_book(options.path, book::Store::Access::create);
}

book::AnnotatedMoveForest read_annotation_input(const AddAnnotationsOptions& options) {
    if (options.movetext)
        return formats::read_annotations(options.leading_line, *options.movetext, options.piece_letters);
    // With `replace`, skipping an invalid move would clear the annotations of all moves after it.
    return formats::read_annotations(options.inputs, {.strict = options.strict || options.replace,
                                                      .variant = options.variant,
                                                      .on_diagnostic = options.on_diagnostic,
                                                      .on_windows_1252 = options.on_windows_1252,
                                                      .on_progress = options.on_progress});
}

std::vector<AnnotationChange> list_annotation_changes(const book::AnnotatedMoveForest& forest,
                                                      const book::AddReport& report, std::size_t max_count) {
    using enum AnnotationChange::Kind;
    std::vector<AnnotationChange> changes;
    const auto append = [&](AnnotationChange::Kind kind, book::AnnotatedMoveForest::Id node_id,
                            std::optional<book::Rating> before, std::optional<book::Rating> after) {
        changes.push_back({kind, forest.get_line_before(node_id), forest[node_id].move, before, after});
    };
    const auto truncate = [&](const auto& items) {
        return std::span(items).first(std::min(max_count, items.size()));
    };
    for (const auto& change : truncate(report.added)) append(new_move, change.node_id, {}, change.after);
    for (const auto& change : truncate(report.rerated))
        append(rating_change, change.node_id, change.before, change.after);
    for (const auto node_id : truncate(report.transpositions)) append(transposition, node_id, {}, {});
    return changes;
}

}  // namespace

std::string_view to_string(AnnotationChange::Kind kind) {
    constexpr auto kNames = std::to_array<std::string_view>({"new", "rated", "transposes"});
    return kNames.at(book::index(kind));
}

AddAnnotationsResult add_annotations(const AddAnnotationsOptions& options) {
    assert(!options.movetext || options.inputs.empty());
    book::Store store = open_annotated_book(options);
    const book::AnnotatedMoveForest forest = read_annotation_input(options);

    book::Transaction transaction(store, book::Transaction::Kind::undoable, options.command);
    if (options.precondition) options.precondition(store);
    const book::AddReport report =
        book::add_annotations(transaction, forest, {.side = options.side, .replace = options.replace});
    if (options.on_applied) options.on_applied(store, forest, report);
    std::string summary = fmt::format("{}, {}, {}, {}", format_count(report.added.size(), "new move"),
                                      format_count(report.rerated.size(), "changed rating"),
                                      format_count(report.transpositions.size(), "transposition"),
                                      format_count(report.comment_count, "comment"));
    if (options.replace) summary += fmt::format(", {} withdrawn", format_integer(report.cleared_move_count));
    if (!options.dry_run) transaction.commit(summary);

    return {.new_move_count = report.added.size(),
            .rating_change_count = report.rerated.size(),
            .transposition_count = report.transpositions.size(),
            .comment_count = report.comment_count,
            .cleared_move_count = report.cleared_move_count,
            .changes = list_annotation_changes(forest, report, options.max_listed_count),
            .summary = std::move(summary)};
}

}  // namespace bookctl
