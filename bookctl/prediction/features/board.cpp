#include "prediction/features/board.hpp"

#include <algorithm>

#include "chess/slider_attacks.hpp"

namespace bookctl::prediction {
namespace {

namespace geometry = book::geometry;
using book::Color;

constexpr std::array kPiecesByValue = {Piece::pawn, Piece::knight, Piece::bishop,
                                       Piece::rook, Piece::queen,  Piece::king};

Bitboard compute_piece_attacks(Color side, Piece piece, Square square, Bitboard blockers) noexcept {
    return piece == Piece::pawn ? geometry::kPawnAttackers[index(~side)][index(square)]
                                : geometry::compute_attacks(piece, square, blockers);
}

}  // namespace

Board::Board(const book::Position& position, Color player) noexcept
    : position_(&position),
      player_(player),
      by_side_{orient_squares(position.pieces(player), player),
               orient_squares(position.pieces(~player), player)} {
    for (const Piece piece : kPiecesByValue)
        by_piece_[index(piece)] = orient_squares(position.pieces(piece), player);
    for (const Color side : {kOwn, kEnemy}) {
#pragma GCC unroll 6
        for (const Piece piece : kPiecesByValue) {
            for_each_square(pieces(side, piece), [&](Square square) {
                const Bitboard targets = compute_piece_attacks(side, piece, square, occupied());
                double_attacks_[index(side)] |= attacks_[index(side)] & targets;
                attacks_[index(side)] |= targets;
                attacks_by_piece_[index(side)][index(piece)] |= targets;
            });
        }
    }
    for (const Color side : {kOwn, kEnemy}) {
        Threats& threats = threats_[index(side)];
        for_each_square(pieces(side) & attacks(~side) & ~pieces(Piece::king), [&](Square square) {
            const int gain = compute_exchange_gain(~side, square);
            if (gain > 0) threats = {threats.squares | bit(square), std::max(threats.max_gain, gain)};
        });
    }
}

Bitboard Board::compute_attacks_from(Square square) const noexcept {
    const Color side = (pieces(kOwn) & bit(square)) != 0 ? kOwn : kEnemy;
    return compute_piece_attacks(side, piece_on(square), square, occupied());
}

int Board::count_attackers(Color side, Square square) const noexcept {
    return static_cast<int>((attacks(side) >> index(square) & 1) +
                            (double_attacks_[index(side)] >> index(square) & 1));
}

Piece Board::find_cheapest_attacker(Color side, Square square) const noexcept {
    for (const Piece piece : kPiecesByValue) {
        if ((attacks(side, piece) & bit(square)) != 0) return piece;
    }
    return Piece::none;
}

int Board::compute_exchange_gain(Color side, Square square) const noexcept {
    if ((attacks(side) & bit(square)) == 0) return 0;
    // This shortcut ignores a defender behind the attacker.
    if ((attacks(~side) & bit(square)) == 0) return kExchangeValues[index(piece_on(square))];
    return compute_exchange_gain(side, square, piece_on(square), occupied());
}

int Board::compute_exchange_gain(Color side, Square square, Piece victim, Bitboard remaining) const noexcept {
#pragma GCC unroll 6
    for (const Piece piece : kPiecesByValue) {
        Bitboard attackers = pieces(side, piece) & remaining;
        if (piece != Piece::pawn && (attackers & geometry::get_empty_board_attacks(piece, square)) == 0)
            continue;
        attackers &= compute_piece_attacks(~side, piece, square, remaining);
        if (attackers == 0) continue;
        const Bitboard without_attacker = remaining ^ bit(geometry::first_square(attackers));
        return std::max(0, kExchangeValues[index(victim)] -
                               compute_exchange_gain(~side, square, piece, without_attacker));
    }
    return 0;
}

Bitboard Board::find_blockers(Color side, Square target) const noexcept {
    const auto get_aligned = [&](Piece slider) {
        return (pieces(slider) | pieces(Piece::queen)) & geometry::get_empty_board_attacks(slider, target);
    };
    Bitboard blockers = 0;
    for_each_square(pieces(side) & (get_aligned(Piece::bishop) | get_aligned(Piece::rook)), [&](Square from) {
        const Bitboard intervening = geometry::between(from, target) & occupied();
        if ((intervening & (intervening - 1)) == 0) blockers |= intervening;
    });
    return blockers;
}

int Board::compute_material_balance() const noexcept {
    int balance = 0;
    for (const Piece piece : kPiecesByValue) {
        balance += kExchangeValues[index(piece)] *
                   (std::popcount(pieces(kOwn, piece)) - std::popcount(pieces(kEnemy, piece)));
    }
    return balance;
}

}  // namespace bookctl::prediction
