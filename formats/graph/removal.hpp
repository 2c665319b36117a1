#pragma once

// Removal of moves. In each function, the store of `transaction` must be the only layer of `layered_book`.

#include "formats/graph/memory_limit.hpp"
#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace formats {

/// Removes `moves` of `position` and the positions that are reachable only through them. Throws `book::Error`
/// if the book lacks one of `moves`.
void remove_moves(book::Transaction& transaction, book::LayeredBook& layered_book,
                  const book::Position& position, std::span<const book::Move> moves,
                  const MemoryLimit& limit);

/// A move is removed if it fails any rule that is set.
struct PruneRules {
    std::optional<std::uint64_t> min_games{};  ///< Applies only to moves whose base is from `Source::games`.
    std::optional<book::Rating> min_rating{};  ///< Applies to the base.
    std::optional<int> plies{};                ///< Keeps the moves within this many plies of a root.
    bool unreachable = false;                  ///< Removes positions that the other rules leave unreachable.
};

/// Removes the moves that fail `rules`, except those that `book::prune_matching_moves` keeps.
void prune_moves(book::Transaction& transaction, book::LayeredBook& layered_book, const PruneRules& rules,
                 const MemoryLimit& limit);

}  // namespace formats
