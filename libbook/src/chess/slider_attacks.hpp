#pragma once

// Attack sets on an occupied board.

#include <bit>
#include <utility>

#include "chess/attack_tables.hpp"

namespace book::geometry {

/// Rays toward higher square indices, by line: the two diagonals, then the rank and the file.
inline constexpr std::array<SquareTable, 4> kPositiveRays = [] {
    constexpr std::array<std::pair<int, int>, 4> kDirections = {{{1, 1}, {-1, 1}, {1, 0}, {0, 1}}};
    std::array<SquareTable, 4> rays{};
    for (std::size_t line = 0; line < rays.size(); ++line) {
        const auto [file_step, rank_step] = kDirections[line];
        for (int from = 0; from < 64; ++from) {
            for (int file = from % 8 + file_step, rank = from / 8 + rank_step;
                 file >= 0 && file < 8 && rank < 8; file += file_step, rank += rank_step) {
                rays[line][static_cast<std::size_t>(from)] |= bit(square_at(file, rank));
            }
        }
    }
    return rays;
}();

/// The opposite rays, toward lower square indices.
inline constexpr std::array<SquareTable, 4> kNegativeRays = [] {
    std::array<SquareTable, 4> rays{};
    for (std::size_t line = 0; line < rays.size(); ++line) {
        for (std::size_t from = 0; from < 64; ++from) {
            for (std::size_t to = 0; to < 64; ++to)
                rays[line][from] |= (kPositiveRays[line][to] >> from & 1) << to;
        }
    }
    return rays;
}();

/// Returns the attacks in both directions of `line`, up to and including the first blocker.
constexpr Bitboard compute_line_attacks(std::size_t line, Square from, Bitboard blockers) noexcept {
    const Bitboard positive_ray = kPositiveRays[line][index(from)];
    const Bitboard negative_ray = kNegativeRays[line][index(from)];
    const Bitboard positive_blockers = positive_ray & blockers;
    return (positive_ray & (positive_blockers ^ (positive_blockers - 1))) |
           (negative_ray & (0 - std::bit_floor((negative_ray & blockers) | 1)));
}

/// Precondition: `piece` is not a pawn.
constexpr Bitboard compute_attacks(Piece piece, Square from, Bitboard blockers) noexcept {
    if (piece == Piece::knight || piece == Piece::king) return get_empty_board_attacks(piece, from);
    const Bitboard diagonal = piece == Piece::rook ? 0
                                                   : compute_line_attacks(0, from, blockers) |
                                                         compute_line_attacks(1, from, blockers);
    return diagonal | (piece == Piece::bishop ? 0
                                              : compute_line_attacks(2, from, blockers) |
                                                    compute_line_attacks(3, from, blockers));
}

}  // namespace book::geometry
