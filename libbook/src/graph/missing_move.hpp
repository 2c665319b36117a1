#pragma once

// The rule for following a move that the book lacks. A repertoire stores one side's moves only, so its
// positions are connected only through the opponent's missing moves.

#include <algorithm>
#include <cstdint>

#include "book/chess/position.hpp"

namespace book {

enum class MoveCoverage : std::uint8_t {
    stored,      ///< The book has the move.
    connecting,  ///< The book lacks the move but has moves in the resulting position.
    out_of_book,
};

/// Classifies `move`, which must be legal in `position`. `stored_moves` is a range of the position's book
/// moves, each with a member `move`. `contains_position(key)` returns whether the book has moves in a
/// position; it is called only if `move` is missing.
template <class StoredMoves, class ContainsPosition>
MoveCoverage classify_move(const Position& position, Move move, StoredMoves&& stored_moves,
                           ContainsPosition contains_position) {
    if (std::ranges::any_of(std::forward<StoredMoves>(stored_moves),
                            [&](const auto& stored) { return stored.move == move; }))
        return MoveCoverage::stored;
    return contains_position(position.after(move).key()) ? MoveCoverage::connecting
                                                         : MoveCoverage::out_of_book;
}

}  // namespace book
