#include "operations/remove_moves.hpp"

#include <fmt/format.h>

#include "formats/stored_games/maintenance.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {
namespace {

/// Calls `remove(transaction, layered_book, memory_limit)` and counts what it removed.
RemovalResult run_removal(const auto& options, const auto& remove) {
    book::LayeredBook layered_book(open_book(options.path, book::Store::Access::write));
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, options.command);
    const book::BookMetadata before = transaction.metadata();
    remove(transaction, layered_book, formats::MemoryLimit::spill_next_to(options.path, options.memory));
    const book::BookMetadata after = transaction.metadata();
    RemovalResult result{.removed_move_count = before.move_count - after.move_count,
                         .removed_position_count = before.position_count - after.position_count,
                         .remaining_move_count = after.move_count,
                         .remaining_position_count = after.position_count};
    result.summary = fmt::format("{} and {} removed", format_count(result.removed_move_count, "move"),
                                 format_count(result.removed_position_count, "position"));
    if (options.dry_run) return result;
    if (result.removed_move_count > 0) formats::prune_modified_index_buckets(transaction);
    transaction.commit(result.summary);
    return result;
}

}  // namespace

RemovalResult remove_moves(const RemoveMovesOptions& options) {
    return run_removal(options, [&](book::Transaction& transaction, book::LayeredBook& layered_book,
                                    const formats::MemoryLimit& limit) {
        if (options.precondition) options.precondition(transaction.store());
        formats::remove_moves(transaction, layered_book, options.position, options.moves, limit);
    });
}

RemovalResult prune_book(const PruneOptions& options) {
    return run_removal(options, [&](book::Transaction& transaction, book::LayeredBook& layered_book,
                                    const formats::MemoryLimit& limit) {
        prune_moves(transaction, layered_book, options.rules, limit);
    });
}

}  // namespace bookctl
