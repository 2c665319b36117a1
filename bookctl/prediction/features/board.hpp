#pragma once

// A position as the side to move sees it, with its attacks and its static exchanges.

#include <array>
#include <bit>

#include "book/chess/position.hpp"

namespace bookctl::prediction {

using book::Bitboard;
using book::Piece;
using book::Square;

/// On a `Board`, the player whose move is predicted is White.
inline constexpr book::Color kOwn = book::Color::white;
inline constexpr book::Color kEnemy = book::Color::black;

/// In pawns, by `Piece`.
inline constexpr std::array<int, 7> kExchangeValues = {1, 3, 3, 5, 9, 100, 0};

/// Mirrors the ranks if `player` is Black.
constexpr Square orient_square(Square square, book::Color player) noexcept {
    return static_cast<Square>(book::index(square) ^ (player == book::Color::white ? 0 : 56));
}
constexpr Bitboard orient_squares(Bitboard squares, book::Color player) noexcept {
    return player == book::Color::white ? squares : std::byteswap(squares);
}

/// The pieces of one side that the other can capture with a gain.
struct Threats {
    Bitboard squares = 0;
    int max_gain = 0;  ///< In pawns.
};

class Board {
public:
    /// Orients `position` for `player`, who need not be the side to move.
    Board(const book::Position& position, book::Color player) noexcept;

    [[nodiscard]] Bitboard pieces(book::Color side) const noexcept { return by_side_[index(side)]; }
    [[nodiscard]] Bitboard pieces(Piece piece) const noexcept { return by_piece_[index(piece)]; }
    [[nodiscard]] Bitboard pieces(book::Color side, Piece piece) const noexcept {
        return pieces(side) & pieces(piece);
    }
    [[nodiscard]] Bitboard occupied() const noexcept { return pieces(kOwn) | pieces(kEnemy); }
    [[nodiscard]] Piece piece_on(Square square) const noexcept {
        return position_->piece_on(orient_square(square, player_));
    }
    [[nodiscard]] Square king_square(book::Color side) const noexcept {
        return static_cast<Square>(std::countr_zero(pieces(side, Piece::king)));
    }

    /// The squares that `side` attacks or defends.
    [[nodiscard]] Bitboard attacks(book::Color side) const noexcept { return attacks_[index(side)]; }
    [[nodiscard]] Bitboard attacks(book::Color side, Piece piece) const noexcept {
        return attacks_by_piece_[index(side)][index(piece)];
    }
    [[nodiscard]] const Threats& threats_against(book::Color side) const noexcept {
        return threats_[index(side)];
    }

    /// Returns the attacks of the piece on `square`, which must be occupied.
    [[nodiscard]] Bitboard compute_attacks_from(Square square) const noexcept;
    /// Returns 0, 1, or 2 for two or more.
    [[nodiscard]] int count_attackers(book::Color side, Square square) const noexcept;
    /// Returns `Piece::none` if `side` does not attack `square`.
    [[nodiscard]] Piece find_cheapest_attacker(book::Color side, Square square) const noexcept;
    /// Returns what `side` gains, in pawns, by the best sequence of captures on `square`. Ignores pins.
    [[nodiscard]] int compute_exchange_gain(book::Color side, Square square) const noexcept;
    /// Returns the pieces of either side that alone shield `target` from a slider of `side`.
    [[nodiscard]] Bitboard find_blockers(book::Color side, Square target) const noexcept;
    /// Returns the material of `kOwn` minus that of `kEnemy`, in pawns.
    [[nodiscard]] int compute_material_balance() const noexcept;

private:
    [[nodiscard]] int compute_exchange_gain(book::Color side, Square square, Piece victim,
                                            Bitboard remaining) const noexcept;

    const book::Position* position_;  ///< Must outlive this object.
    book::Color player_;
    std::array<Bitboard, 2> by_side_{};
    std::array<Bitboard, 6> by_piece_{};
    std::array<std::array<Bitboard, 6>, 2> attacks_by_piece_{};
    std::array<Bitboard, 2> attacks_{};
    std::array<Bitboard, 2> double_attacks_{};
    std::array<Threats, 2> threats_{};
};

template <class Visit>
constexpr void for_each_square(Bitboard squares, Visit visit) {
    for (; squares != 0; squares &= squares - 1) visit(static_cast<Square>(std::countr_zero(squares)));
}

}  // namespace bookctl::prediction
