#pragma once

// Attack tables for an empty board. A slider's move is valid if it is in the table and the squares `between`
// are empty, which is cheaper for checking a single move than computing attack sets.

#include <array>
#include <bit>

#include "book/chess/types.hpp"

namespace book::geometry {

using SquareTable = std::array<Bitboard, 64>;

inline constexpr Bitboard kFileA = 0x0101010101010101;
inline constexpr Bitboard kRank1 = 0xff;
inline constexpr Bitboard kBackRanks = kRank1 | kRank1 << 56;

constexpr Square first_square(Bitboard squares) noexcept {
    return static_cast<Square>(std::countr_zero(squares));
}

constexpr int distance(int a, int b) noexcept {
    return a < b ? b - a : a - b;
}

/// Maps each square to the squares that satisfy `predicate(file_distance, rank_offset, rank)`.
template <class Predicate>
constexpr SquareTable make_square_table(Predicate predicate) {
    SquareTable table{};
    for (int from = 0; from < 64; ++from) {
        for (int to = 0; to < 64; ++to) {
            if (from != to && predicate(distance(from % 8, to % 8), to / 8 - from / 8, to / 8)) {
                table[static_cast<std::size_t>(from)] |= Bitboard{1} << to;
            }
        }
    }
    return table;
}

inline constexpr std::array<SquareTable, 6> kEmptyBoardAttacks = {
    SquareTable{},
    make_square_table([](int files, int ranks, int) { return files * distance(ranks, 0) == 2; }),
    make_square_table([](int files, int ranks, int) { return files == distance(ranks, 0); }),
    make_square_table([](int files, int ranks, int) { return files == 0 || ranks == 0; }),
    make_square_table(
        [](int files, int ranks, int) { return files == 0 || ranks == 0 || files == distance(ranks, 0); }),
    make_square_table([](int files, int ranks, int) { return files <= 1 && distance(ranks, 0) <= 1; }),
};

/// Indexed by color and target square: the squares from which a pawn attacks the target.
inline constexpr std::array<SquareTable, 2> kPawnAttackers = {
    make_square_table([](int files, int ranks, int) { return files == 1 && ranks == -1; }),
    make_square_table([](int files, int ranks, int) { return files == 1 && ranks == 1; }),
};

/// Indexed by color and target square: the squares from which a pawn advances to the target.
inline constexpr std::array<SquareTable, 2> kPawnPushers = {
    make_square_table([](int files, int ranks, int rank) {
        return files == 0 && (ranks == -1 || (ranks == -2 && rank == 1));
    }),
    make_square_table([](int files, int ranks, int rank) {
        return files == 0 && (ranks == 1 || (ranks == 2 && rank == 6));
    }),
};

inline constexpr std::array<SquareTable, 64> kBetween = [] {
    std::array<SquareTable, 64> table{};
    for (int from = 0; from < 64; ++from) {
        for (int direction = 0; direction < 9; ++direction) {
            const int file_step = direction % 3 - 1;
            const int rank_step = direction / 3 - 1;
            if (file_step == 0 && rank_step == 0) continue;
            Bitboard intervening = 0;
            for (int file = from % 8 + file_step, rank = from / 8 + rank_step;
                 file >= 0 && file < 8 && rank >= 0 && rank < 8; file += file_step, rank += rank_step) {
                table[static_cast<std::size_t>(from)][index(square_at(file, rank))] = intervening;
                intervening |= bit(square_at(file, rank));
            }
        }
    }
    return table;
}();

constexpr Bitboard get_empty_board_attacks(Piece piece, Square square) noexcept {
    return kEmptyBoardAttacks[index(piece)][index(square)];
}

constexpr Bitboard between(Square a, Square b) noexcept {
    return kBetween[index(a)][index(b)];
}

constexpr Bitboard get_home_rank_squares(Color color) noexcept {
    return kRank1 << 8 * home_rank(color);
}

/// Returns the squares of the home rank of `color` on one side of `king`, a square of that rank.
constexpr Bitboard get_wing(Color color, Bitboard king, bool king_side) noexcept {
    return get_home_rank_squares(color) & (king_side ? ~(king | (king - 1)) : king - 1);
}

/// The squares of the king and the rook after castling are the same in every variant.
constexpr Square get_castled_king_square(Color color, bool king_side) noexcept {
    return square_at(king_side ? 6 : 2, home_rank(color));
}
constexpr Square get_castled_rook_square(Color color, bool king_side) noexcept {
    return square_at(king_side ? 5 : 3, home_rank(color));
}

}  // namespace book::geometry
