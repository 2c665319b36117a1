#pragma once

// A game can be imported unfinished and, before or afterwards, in a more complete version.

#include <functional>
#include <set>
#include <utility>

#include "storage/transaction.hpp"

namespace book {

/// Moves, each with the key of its position.
using PositionMoveSet = std::set<std::pair<Key, Move>>;

/// For a book that has only a part of an import. It receives the moves that prevent games from being
/// superseded because no other game of the book has them, and erases those that another part has. May be
/// empty.
using UniqueMoveFilter = std::function<void(PositionMoveSet&)>;

/// Returns the fingerprints of the unfinished games in the table `games`, in ascending order.
std::vector<Key> list_unfinished_games(Store& store);

/// Returns the keys of the positions in which the unfinished games `fingerprints` have a counted move, in
/// ascending order.
std::vector<Key> list_counted_positions(Store& store, std::span<const Key> fingerprints);

/// Subtracts each unfinished game from the counts, for the sides for which the book also counts a more
/// complete version. Erases the games that are left without a side, and returns their fingerprints in
/// ascending order. Pass `has_incomplete_counts` if counts of imported games have been removed.
/// `fingerprints` ascend, and include all that `list_unfinished_games` would return.
std::vector<Key> remove_superseded_games(Transaction& transaction, std::span<const Key> fingerprints,
                                         bool has_incomplete_counts,
                                         const UniqueMoveFilter& unique_move_filter = {});
inline std::vector<Key> remove_superseded_games(Transaction& transaction, bool has_incomplete_counts) {
    return remove_superseded_games(transaction, list_unfinished_games(transaction.store()),
                                   has_incomplete_counts);
}

}  // namespace book
