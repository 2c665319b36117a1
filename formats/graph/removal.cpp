#include "formats/graph/removal.hpp"

#include <algorithm>
#include <cassert>

#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "editing/pruning.hpp"
#include "formats/graph/position_graph.hpp"
#include "formats/graph/reachability.hpp"

namespace formats {
namespace {

[[maybe_unused]] bool is_only_layer(const book::Store& store, book::LayeredBook& layered_book) noexcept {
    return layered_book.layers().size() == 1 && &layered_book.top() == &store;
}

/// Returns, for each position in the order of keys, whether it fails `rules.plies` or `rules.unreachable`.
std::vector<bool> find_pruned_slots(book::LayeredBook& layered_book, const PruneRules& rules,
                                    const MemoryLimit& limit) {
    const PositionTable table(layered_book, limit);
    const PositionGraph graph(table, layered_book.get_roots(), PositionGraph::EdgeMode::spanning_tree);
    std::vector<bool> is_pruned(table.size(), rules.unreachable);
    graph.for_each_stored_node([&](GraphNode /*node*/, const NodeRecord& record) {
        is_pruned[record.slot] = rules.plies && record.depth >= *rules.plies;
    });
    return is_pruned;
}

}  // namespace

void remove_moves(book::Transaction& transaction, book::LayeredBook& layered_book,
                  const book::Position& position, std::span<const book::Move> moves,
                  const MemoryLimit& limit) {
    assert(is_only_layer(transaction.store(), layered_book));
    const std::vector<book::MoveEntry> entries = layered_book.top().get_entries(position.key());
    for (const book::Move move : moves) {
        if (find_move(entries, move) == nullptr)
            throw book::Error(book::ErrorCode::invalid_argument,
                              "the book does not contain " + to_numbered_san(position, move));
    }
    const std::vector<bool> is_exclusive = [&] {
        const PositionTable table(layered_book, limit);
        return find_exclusive_slots(build_reachability_graph(table, layered_book, position), position.key(),
                                    moves);
    }();
    book::remove_matching_moves(
        transaction, [&](std::uint64_t slot, book::Key key, const book::MoveEntry& entry) {
            return key == position.key() ? std::ranges::contains(moves, entry.move) : is_exclusive[slot];
        });
}

void prune_moves(book::Transaction& transaction, book::LayeredBook& layered_book, const PruneRules& rules,
                 const MemoryLimit& limit) {
    assert(is_only_layer(transaction.store(), layered_book));
    if (rules.min_games || rules.min_rating) {
        book::prune_matching_moves(
            transaction, [&](std::uint64_t /*slot*/, book::Key /*key*/, const book::MoveEntry& entry) {
                const bool is_only_imported = entry.source() == book::Source::games &&
                                              !entry.ratings.get(book::Source::notes_placeholder);
                return (is_only_imported && entry.counts.games() < rules.min_games) ||
                       entry.base() < rules.min_rating;
            });
    }
    if (!rules.plies && !rules.unreachable) return;
    const std::vector<bool> is_pruned = find_pruned_slots(layered_book, rules, limit);
    book::prune_matching_moves(transaction,
                               [&](std::uint64_t slot, book::Key /*key*/, const book::MoveEntry& /*entry*/) {
                                   return is_pruned[slot];
                               });
}

}  // namespace formats
