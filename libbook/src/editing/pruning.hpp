#pragma once

// Removal of the moves that a scan of the book selects.

#include <functional>

#include "storage/transaction.hpp"

namespace book {

/// Selects a move. It is called in ascending order of keys; `position_index` is the number of lower keys that
/// the table `moves` had before the removal.
using MovePredicate = std::function<bool(std::uint64_t position_index, Key key, const MoveEntry& entry)>;

/// Removes the moves that `should_remove` selects, with their learning, annotations and evaluations.
void remove_matching_moves(Transaction& transaction, const MovePredicate& should_remove);

/// Like `remove_matching_moves`, but keeps bans, commented moves, and moves that annotations, an engine or a
/// manual edit rated 0.
void prune_matching_moves(Transaction& transaction, const MovePredicate& should_remove);

/// Removes all counts and the list of imported games, and then calls `add_counts()`. A move that is left
/// without a rating is removed, or becomes a placeholder if it has a comment. All other records stay.
void replace_counts(Transaction& transaction, const std::function<void()>& add_counts);

}  // namespace book
