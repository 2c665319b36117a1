#include "book/chess/position.hpp"

#include <cassert>
#include <utility>

#include "chess/position_inline.hpp"

namespace book {

using geometry::between;
using geometry::first_square;

Position::Position() noexcept : Position(Empty{}) {
    static constexpr Position kStart = [] {
        constexpr std::array kBackRank = {Piece::rook, Piece::knight, Piece::bishop, Piece::queen,
                                          Piece::king, Piece::bishop, Piece::knight, Piece::rook};
        Position start{Empty{}};
        int file = 0;
        for (const Piece piece : kBackRank) {
            start.put_piece(Color::white, piece, square_at(file, 0));
            start.put_piece(Color::white, Piece::pawn, square_at(file, 1));
            start.put_piece(Color::black, Piece::pawn, square_at(file, 6));
            start.put_piece(Color::black, piece, square_at(file, 7));
            ++file;
        }
        start.castling_rooks_ = start.by_piece_[index(Piece::rook)];
        for (const Color color : {Color::white, Color::black})
            start.key_ ^= zobrist::castling(color, true) ^ zobrist::castling(color, false);
        start.key_ ^= zobrist::kWhiteToMove;
        return start;
    }();
    *this = kStart;
}

bool Position::in_check() const noexcept {
    return is_attacked(king_square(side_), pieces(~side_), ~side_, occupied());
}

inline bool Position::keeps_king_safe(Piece piece, Square from, Square to) const noexcept {
    Bitboard captured = bit(to);
    if ((captured & en_passant_) != 0 && piece == Piece::pawn)
        captured = bit(square_at(file_of(to), rank_of(from)));
    const Bitboard blockers = (occupied() & ~bit(from) & ~captured) | bit(to);
    return !is_attacked(piece == Piece::king ? to : king_square(side_), pieces(~side_) & ~captured, ~side_,
                        blockers);
}

Bitboard Position::origins(Piece piece, Square to, Bitboard from) const noexcept {
    assert(piece != Piece::none && index(to) < 64);
    if ((pieces(side_) & bit(to)) != 0) return 0;
    const bool captures = ((pieces(~side_) | en_passant_) & bit(to)) != 0;
    const auto& pawn_table = captures ? geometry::kPawnAttackers : geometry::kPawnPushers;
    const auto& table =
        piece == Piece::pawn ? pawn_table[index(side_)] : geometry::kEmptyBoardAttacks[index(piece)];
    Bitboard legal = 0;
    for (from &= table[index(to)] & pieces(side_, piece); from != 0; from &= from - 1) {
        const Square origin = first_square(from);
        if ((between(origin, to) & occupied()) == 0 && keeps_king_safe(piece, origin, to))
            legal |= bit(origin);
    }
    return legal;
}

Move Position::castling(bool king_side) const noexcept {
    const Bitboard king = pieces(side_, Piece::king);
    const Bitboard rook = castling_rooks_ & geometry::get_wing(side_, king, king_side);
    if (rook == 0) return {};
    const Move move(first_square(king), first_square(rook));
    const auto get_path = [](Square from, Square to) { return bit(from) | between(from, to) | bit(to); };
    const Bitboard king_path = get_path(move.from(), geometry::get_castled_king_square(side_, king_side));
    const Bitboard rook_path = get_path(move.to(), geometry::get_castled_rook_square(side_, king_side));
    // The rook is no blocker: on b1 it may shield the king's destination from a rook on a1.
    const Bitboard blockers = occupied() & ~king & ~rook;
    if (((king_path | rook_path) & blockers) != 0) return {};
    for (Bitboard rest = king_path; rest != 0; rest &= rest - 1) {
        if (is_attacked(first_square(rest), pieces(~side_), ~side_, blockers)) return {};
    }
    return move;
}

bool Position::is_legal(Move move) const noexcept {
    if ((pieces(side_) & bit(move.from())) == 0) return false;
    if (is_castling(move)) return move && move == castling(move.to() > move.from());
    const Piece piece = piece_on(move.from());
    const bool promotes = piece == Piece::pawn && (bit(move.to()) & geometry::kBackRanks) != 0;
    if (promotes ? move.promotion() == Piece::none : move != Move(move.from(), move.to())) return false;
    return origins(piece, move.to(), bit(move.from())) != 0;
}

bool Position::is_capture(Move move) const noexcept {
    assert(is_legal(move));
    const Bitboard capture_targets =
        pieces(~side_) | (piece_on(move.from()) == Piece::pawn ? en_passant_ : 0);
    return (capture_targets & bit(move.to())) != 0;
}

[[gnu::flatten]] void Position::play(Move move) noexcept {
    assert(is_legal(move));
    play_pseudo_legal(move);
}

void Position::play_pseudo_legal(Move move) noexcept {
    const Color us = side_;
    const Square from = move.from();
    const Square to = move.to();
    const Piece piece = piece_on(from);
    const Bitboard move_squares = bit(from) | bit(to);
    const auto end_turn = [&] {
        if (en_passant_ != 0) key_ ^= zobrist::en_passant(first_square(std::exchange(en_passant_, 0)));
        key_ ^= zobrist::kWhiteToMove;
        side_ = ~us;
        ++ply_;
    };

    ++halfmove_clock_;
    if ((move_squares & (castling_rooks_ | pieces(Piece::king))) != 0) [[unlikely]] {
        const Bitboard lost_rooks = find_lost_castling_rooks(piece, from, bit(to));
        key_ ^= compute_castling_key(lost_rooks);
        castling_rooks_ ^= lost_rooks;
        if (is_castling(move)) {
            // Both pieces leave first, since each may land on the other's square.
            remove_piece(us, Piece::king, from);
            remove_piece(us, Piece::rook, to);
            put_piece(us, Piece::rook, geometry::get_castled_rook_square(us, to > from));
            put_piece(us, Piece::king, geometry::get_castled_king_square(us, to > from));
            return end_turn();
        }
    }
    if (const Piece target = piece_on(to); target != Piece::none) {
        remove_piece(~us, target, to);
        halfmove_clock_ = 0;
    }
    by_piece_[index(piece)] ^= move_squares;
    by_color_[index(us)] ^= move_squares;
    board_[index(from)] = Piece::none;
    board_[index(to)] = piece;
    key_ ^= zobrist::piece(us, piece, from) ^ zobrist::piece(us, piece, to);
    if (piece != Piece::pawn) return end_turn();

    halfmove_clock_ = 0;
    if (bit(to) == en_passant_) remove_piece(~us, piece, square_at(file_of(to), rank_of(from)));
    if (move.promotion() != Piece::none) {
        remove_piece(us, piece, to);
        put_piece(us, move.promotion(), to);
    }
    end_turn();
    if ((index(from) ^ index(to)) == 16)
        set_en_passant_if_attacked(static_cast<Square>((index(from) + index(to)) / 2));
}

}  // namespace book
