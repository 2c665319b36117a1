#include <bit>

#include "book/chess/position.hpp"
#include "chess/position_inline.hpp"
#include "chess/slider_attacks.hpp"

namespace book {

void Position::successors(std::vector<Successor>& out) const {
    using geometry::compute_attacks;
    using geometry::first_square;
    out.clear();
    const Color us = side_;
    const Key base_key = key_ ^ zobrist::kWhiteToMove ^
                         (en_passant_ == 0 ? 0 : zobrist::en_passant(first_square(en_passant_)));
    const Bitboard capture_targets = pieces(~us) & ~pieces(Piece::king);
    const auto add_by_playing = [&](Move move) {
        Position next = *this;
        next.play_pseudo_legal(move);
        out.push_back({next.key(), move});
    };
    const auto add_quiet = [&](Piece piece, Square from, Square to, Key key_delta) {
        out.push_back({base_key ^ key_delta ^ zobrist::piece(us, piece, from) ^ zobrist::piece(us, piece, to),
                       Move(from, to)});
    };
    const auto add_capture = [&](Piece piece, Square from, Square to) {
        add_quiet(piece, from, to,
                  compute_castling_key(find_lost_castling_rooks(piece, from, bit(to))) ^
                      zobrist::piece(~us, piece_on(to), to));
    };
    const auto for_each = [](Bitboard squares, const auto& visit) {
        for (; squares != 0; squares &= squares - 1) visit(first_square(squares));
    };

    for (const Piece piece : {Piece::knight, Piece::bishop, Piece::rook, Piece::queen, Piece::king}) {
        for_each(pieces(us, piece), [&](Square from) {
            const Bitboard targets = compute_attacks(piece, from, occupied());
            const Key key_delta = compute_castling_key(find_lost_castling_rooks(piece, from, 0));
            for_each(targets & ~occupied(), [&](Square to) { add_quiet(piece, from, to, key_delta); });
            for_each(targets & capture_targets, [&](Square to) { add_capture(piece, from, to); });
        });
    }

    const int forward = us == Color::white ? 8 : -8;
    const auto advance = [&](Bitboard squares) { return std::rotl(squares, forward); };
    const auto retreat = [&](Square square, int ranks) {
        return static_cast<Square>(static_cast<int>(square) - ranks * forward);
    };
    const Bitboard pawns = pieces(us, Piece::pawn);
    const Bitboard pushed = advance(pawns) & ~occupied();
    const Bitboard pawn_captures =
        advance((pawns & ~geometry::kFileA) >> 1 | (pawns << 1 & ~geometry::kFileA)) &
        (capture_targets | en_passant_);
    const auto add_promotions = [&](Square from, Square to) {
        for (const Piece piece : {Piece::queen, Piece::rook, Piece::bishop, Piece::knight})
            add_by_playing({from, to, piece});
    };
    for_each(pushed & ~geometry::kBackRanks,
             [&](Square to) { add_quiet(Piece::pawn, retreat(to, 1), to, 0); });
    for_each(pushed & geometry::kBackRanks, [&](Square to) { add_promotions(retreat(to, 1), to); });
    for_each(
        advance(pushed & geometry::kRank1 << (us == Color::white ? 16 : 40)) & ~occupied(), [&](Square to) {
            const bool allows_en_passant =
                (geometry::kPawnAttackers[index(~us)][index(retreat(to, 1))] & pieces(~us, Piece::pawn)) != 0;
            add_quiet(Piece::pawn, retreat(to, 2), to, allows_en_passant ? zobrist::en_passant(to) : 0);
        });
    for_each(pawn_captures, [&](Square to) {
        for_each(geometry::kPawnAttackers[index(us)][index(to)] & pawns, [&](Square from) {
            if ((bit(to) & geometry::kBackRanks) != 0) return add_promotions(from, to);
            bit(to) == en_passant_ ? add_by_playing({from, to}) : add_capture(Piece::pawn, from, to);
        });
    });
    for (const bool king_side : {true, false}) {
        if (const Move move = castling(king_side)) add_by_playing(move);
    }
}

std::vector<Move> Position::legal_moves() const {
    std::vector<Successor> candidates;
    candidates.reserve(64);
    successors(candidates);
    std::vector<Move> moves;
    moves.reserve(candidates.size());
    for (const Successor& candidate : candidates) {
        if (is_legal(candidate.move)) moves.push_back(candidate.move);
    }
    return moves;
}

}  // namespace book
