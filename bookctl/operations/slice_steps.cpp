#include "operations/slice_steps.hpp"

#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {
namespace {

/// Creates the book `target` with `write(transaction)`. Its log entry has only the name `command`, because
/// the arguments can be thousands of temporary files.
template <class Write>
book::BookMetadata write_step_output(const std::filesystem::path& target, const std::string& command,
                                     Write write) {
    book::Store store = open_book(target, book::Store::Access::create);
    book::Transaction transaction(store, book::Transaction::Kind::permanent, command);
    if (!store.is_new()) {
        throw book::Error(book::ErrorCode::already_exists,
                          target.string() + " exists; name a new output book first and then the input books");
    }
    write(transaction);
    const book::BookMetadata metadata = transaction.metadata();
    transaction.commit(format_count(metadata.game_count, "game") + " counted");
    return metadata;
}

}  // namespace

book::BookMetadata reduce_parts(const SliceStepOptions& options,
                                const formats::ReduceOptions& reduce_options) {
    return write_step_output(options.target, "reduce", [&](book::Transaction& transaction) {
        formats::reduce_parts(transaction, options.input_paths, reduce_options);
    });
}

book::BookMetadata concatenate_slices(const SliceStepOptions& options) {
    return write_step_output(options.target, "concatenate", [&](book::Transaction& transaction) {
        formats::concatenate_slices(transaction, options.input_paths);
    });
}

}  // namespace bookctl
