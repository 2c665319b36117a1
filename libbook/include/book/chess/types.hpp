#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace book {

/// A position's Polyglot Zobrist key.
using Key = std::uint64_t;
/// A set of squares; see `bit`.
using Bitboard = std::uint64_t;

enum class Color : std::uint8_t { white, black };
enum class Piece : std::uint8_t { pawn, knight, bishop, rook, queen, king, none };
/// a1 is 0, h1 is 7, h8 is 63.
enum class Square : std::uint8_t {};
enum class Result : std::uint8_t { white_wins, draw, black_wins, unknown };
/// A result from the perspective of one side.
enum class Outcome : std::uint8_t { win, draw, loss, unknown };
/// `chess960` includes double Chess960, in which each side has its own starting arrangement.
enum class Variant : std::uint8_t { standard, chess960 };

template <class Enum>
    requires std::is_enum_v<Enum>
constexpr std::size_t index(Enum value) noexcept {
    return static_cast<std::size_t>(value);
}

constexpr Color operator~(Color color) noexcept {
    return static_cast<Color>(index(color) ^ 1);
}
/// `file` and `rank` are from 0 to 7.
constexpr Square square_at(int file, int rank) noexcept {
    return static_cast<Square>(rank * 8 + file);
}
constexpr int file_of(Square square) noexcept {
    return static_cast<int>(square) & 7;
}
constexpr int rank_of(Square square) noexcept {
    return static_cast<int>(square) >> 3;
}
constexpr Bitboard bit(Square square) noexcept {
    return Bitboard{1} << index(square);
}
constexpr int home_rank(Color color) noexcept {
    return color == Color::white ? 0 : 7;
}

constexpr Result win_for(Color side) noexcept {
    return side == Color::white ? Result::white_wins : Result::black_wins;
}

constexpr Outcome outcome_for(Color side, Result result) noexcept {
    if (result == Result::draw) return Outcome::draw;
    if (result == Result::unknown) return Outcome::unknown;
    return (result == Result::white_wins) == (side == Color::white) ? Outcome::win : Outcome::loss;
}

constexpr std::string_view to_string(Color color) noexcept {
    return color == Color::white ? "white" : "black";
}
constexpr std::string_view to_string(Variant variant) noexcept {
    return variant == Variant::standard ? "standard" : "chess960";
}
constexpr std::string_view to_string(Result result) noexcept {
    switch (result) {
        case Result::white_wins: return "1-0";
        case Result::draw: return "1/2-1/2";
        case Result::black_wins: return "0-1";
        default: return "*";
    }
}

/// A move in Polyglot's encoding, where castling is the king capturing its own rook. A default-constructed
/// `Move` is empty and converts to false.
class Move {
public:
    constexpr Move() noexcept = default;
    constexpr Move(Square from, Square to, Piece promotion = Piece::none) noexcept
        : code_(static_cast<std::uint16_t>(index(to) | index(from) << 6 |
                                           (promotion == Piece::none ? 0 : index(promotion) << 12))) {}

    static constexpr Move from_code(std::uint16_t code) noexcept {
        Move move;
        move.code_ = code;
        return move;
    }

    [[nodiscard]] constexpr std::uint16_t code() const noexcept { return code_; }
    [[nodiscard]] constexpr Square from() const noexcept { return static_cast<Square>(code_ >> 6 & 63); }
    [[nodiscard]] constexpr Square to() const noexcept { return static_cast<Square>(code_ & 63); }
    [[nodiscard]] constexpr Piece promotion() const noexcept {
        const int piece = code_ >> 12;
        return piece >= 1 && piece <= 4 ? static_cast<Piece>(piece) : Piece::none;
    }

    constexpr explicit operator bool() const noexcept { return code_ != 0; }
    friend constexpr auto operator<=>(Move, Move) noexcept = default;

private:
    std::uint16_t code_ = 0;
};

}  // namespace book
