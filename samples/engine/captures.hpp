#pragma once

// A generator of captures only. Most nodes need no other move, and libbook generates all moves at once.

#include <array>
#include <bit>
#include <book/book.hpp>
#include <cstddef>

namespace sample {

/// The squares that one square attacks on an empty board.
struct AttackMasks {
    /// Toward higher and toward lower squares: along the two diagonals, the rank and the file.
    std::array<book::Bitboard, 4> upper_rays{};
    std::array<book::Bitboard, 4> lower_rays{};
    book::Bitboard knight = 0;
    book::Bitboard king = 0;
};

inline constexpr std::array<AttackMasks, 64> kAttackMasks = [] {
    std::array<AttackMasks, 64> table{};
    for (int from = 0; from < 64; ++from) {
        AttackMasks& masks = table[static_cast<std::size_t>(from)];
        for (int to = 0; to < 64; ++to) {
            const int files = to % 8 - from % 8;
            const int ranks = to / 8 - from / 8;
            const int squared_distance = files * files + ranks * ranks;
            if (squared_distance == 0) continue;
            const book::Bitboard target = book::Bitboard{1} << to;
            const std::array is_on_line = {files == ranks, files == -ranks, ranks == 0, files == 0};
            for (std::size_t line = 0; line < is_on_line.size(); ++line) {
                if (is_on_line[line]) (to > from ? masks.upper_rays : masks.lower_rays)[line] |= target;
            }
            if (squared_distance == 5) masks.knight |= target;
            if (squared_distance <= 2) masks.king |= target;
        }
    }
    return table;
}();

/// Calls `visit` with each pseudo-legal capture except en passant, and each promotion. Pawns promote only to
/// queens.
template <class Visitor>
void visit_captures(const book::Position& position, const Visitor& visit) {
    using book::Bitboard;
    using book::Piece;
    using book::Square;
    const book::Color side = position.side_to_move();
    const Bitboard occupied = position.occupied();
    const Bitboard opponents = position.pieces(~side);
    const auto visit_squares = [](Bitboard squares, const auto& visit_square) {
        for (; squares != 0; squares &= squares - 1)
            visit_square(static_cast<Square>(std::countr_zero(squares)));
    };
    const auto visit_attackers = [&](Bitboard attackers, const auto& get_attacks) {
        visit_squares(attackers & position.pieces(side), [&](Square from) {
            visit_squares(get_attacks(kAttackMasks[index(from)]) & opponents,
                          [&](Square to) { visit(book::Move(from, to)); });
        });
    };
    const auto find_blockers = [&](const AttackMasks& masks, std::size_t line) {
        const Bitboard upper = masks.upper_rays[line] & occupied;
        const Bitboard lower = masks.lower_rays[line] & occupied;
        return (upper & (0 - upper)) | (lower & Bitboard{1} << (63 - std::countl_zero(lower | 1)));
    };
    visit_attackers(position.pieces(Piece::knight), [](const AttackMasks& masks) { return masks.knight; });
    visit_attackers(position.pieces(Piece::king), [](const AttackMasks& masks) { return masks.king; });
    visit_attackers(
        position.pieces(Piece::bishop) | position.pieces(Piece::queen),
        [&](const AttackMasks& masks) { return find_blockers(masks, 0) | find_blockers(masks, 1); });
    visit_attackers(
        position.pieces(Piece::rook) | position.pieces(Piece::queen),
        [&](const AttackMasks& masks) { return find_blockers(masks, 2) | find_blockers(masks, 3); });

    constexpr Bitboard kFileA = 0x0101'0101'0101'0101;
    const Bitboard last_rank = Bitboard{0xff} << 8 * home_rank(~side);
    const auto visit_pawn_moves = [&](int file_step, Bitboard targets) {
        const int step = (side == book::Color::white ? 8 : -8) + file_step;
        visit_squares(std::rotl(position.pieces(side, Piece::pawn), step) & targets, [&](Square to) {
            visit(book::Move(static_cast<Square>(static_cast<int>(to) - step), to,
                             (bit(to) & last_rank) != 0 ? Piece::queen : Piece::none));
        });
    };
    visit_pawn_moves(-1, opponents & ~(kFileA << 7));
    visit_pawn_moves(1, opponents & ~kFileA);
    visit_pawn_moves(0, last_rank & ~occupied);
}

}  // namespace sample
