#pragma once

// Some programs write castling into Polyglot books as a king step of two squares (e1g1), not as the king
// capturing its rook (e1h1). Only the position distinguishes such a step from a move of a rook or a queen.

#include <algorithm>

#include "book/chess/position.hpp"

namespace book {

/// Returns the castling move that `move` denotes if a king makes it, or else an empty move.
constexpr Move king_step_to_castling(Move move) noexcept {
    for (const int rank : {0, 7}) {
        const Square from = square_at(4, rank);
        if (move == Move(from, square_at(6, rank))) return {from, square_at(7, rank)};
        if (move == Move(from, square_at(2, rank))) return {from, square_at(0, rank)};
    }
    return {};
}

/// Returns whether one of `records` may be a king step, so that the position is needed to interpret it.
template <class Records>
bool has_possible_king_step(const Records& records) noexcept {
    return std::ranges::any_of(records,
                               [](const auto& record) { return bool(king_step_to_castling(record.move)); });
}

/// Returns the castling move if `move` is a king step in `position`, and otherwise `move`. In Chess960, e1g1
/// with a castling rook on g1 already is the king capturing its rook.
inline Move normalize_castling(const Position& position, Move move) noexcept {
    const Move castling = king_step_to_castling(move);
    const bool is_king_step = castling && position.piece_on(move.from()) == Piece::king &&
                              (position.castling_rooks() & bit(move.to())) == 0;
    return is_king_step ? castling : move;
}

}  // namespace book
