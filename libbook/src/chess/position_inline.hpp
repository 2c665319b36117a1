#pragma once

// Private members of `Position` that are inlined into both move making and FEN parsing.

#include "book/chess/position.hpp"
#include "chess/attack_tables.hpp"
#include "chess/zobrist.hpp"

namespace book {

constexpr void Position::put_piece(Color color, Piece piece, Square square) noexcept {
    by_piece_[index(piece)] ^= bit(square);
    by_color_[index(color)] ^= bit(square);
    board_[index(square)] = piece;
    key_ ^= zobrist::piece(color, piece, square);
}

inline void Position::remove_piece(Color color, Piece piece, Square square) noexcept {
    put_piece(color, piece, square);  // Toggles the bitboards and the key with XOR.
    board_[index(square)] = Piece::none;
}

inline void Position::set_en_passant_if_attacked(Square square) noexcept {
    if ((geometry::kPawnAttackers[index(side_)][index(square)] & pieces(side_, Piece::pawn)) == 0) return;
    en_passant_ = bit(square);
    key_ ^= zobrist::en_passant(square);
}

inline Square Position::king_square(Color color) const noexcept {
    return geometry::first_square(pieces(color, Piece::king));
}

/// Returns the rooks that lose their castling right if `piece` moves from `from` and captures on `target`.
inline Bitboard Position::find_lost_castling_rooks(Piece piece, Square from, Bitboard target) const noexcept {
    return castling_rooks_ & ((piece == Piece::king ? pieces(side_) : bit(from)) | target);
}

/// Returns the part of the key that stands for the castling rights of `rooks`, whose kings have not moved.
inline Key Position::compute_castling_key(Bitboard rooks) const noexcept {
    Key key = 0;
    for (; rooks != 0; rooks &= rooks - 1) {
        const Square rook = geometry::first_square(rooks);
        const Color color = rank_of(rook) == 0 ? Color::white : Color::black;
        key ^= zobrist::castling(color, rook > king_square(color));
    }
    return key;
}

inline bool Position::is_attacked(Square square, Bitboard attackers, Color attacker_color,
                                  Bitboard blockers) const noexcept {
    using geometry::get_empty_board_attacks;
    const Bitboard leapers =
        (geometry::kPawnAttackers[index(attacker_color)][index(square)] & pieces(Piece::pawn)) |
        (get_empty_board_attacks(Piece::knight, square) & pieces(Piece::knight)) |
        (get_empty_board_attacks(Piece::king, square) & pieces(Piece::king));
    if ((leapers & attackers) != 0) return true;
    const Bitboard queens = pieces(Piece::queen);
    Bitboard sliders =
        attackers & ((get_empty_board_attacks(Piece::bishop, square) & (pieces(Piece::bishop) | queens)) |
                     (get_empty_board_attacks(Piece::rook, square) & (pieces(Piece::rook) | queens)));
    for (; sliders != 0; sliders &= sliders - 1) {
        if ((geometry::between(square, geometry::first_square(sliders)) & blockers) == 0) return true;
    }
    return false;
}

}  // namespace book
