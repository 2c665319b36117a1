#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "book/chess/types.hpp"

namespace book {

/// A parsed move that has not been matched against a position. Equivalent notations compare equal, such as
/// `0-0` and `O-O`, or `Nxf3` and `N:f3`. Stored game fingerprints hash these bits, so the bit layout and the
/// enumerator values are part of the file format.
class UnresolvedMove {
public:
    /// `foreign` is a move with a piece letter that is not English.
    enum class Kind : std::uint8_t { ordinary, short_castling, long_castling, null, foreign, unreadable };
    /// Ambiguities that depend on the notation of the rest of the game; see `disambiguate_notation`.
    enum NotationFlag : std::uint8_t {
        kCaseless = 1,    ///< `nf3`, `NF3`
        kPawnLetter = 2,  ///< `Pf3`: a pawn in English, a knight in Dutch
        kOrBishop = 4,    ///< `bc4`: the b-pawn or a bishop
    };
    /// The value of a file or rank that the text omits.
    static constexpr int kAny = 8;

    struct Parts {
        Piece piece = Piece::pawn;  ///< `none` if only squares are given, as in UCI.
        int from_file = kAny;
        int from_rank = kAny;
        int to_file = 0;
        int to_rank = kAny;
        Piece promotion = Piece::none;
        unsigned notation_flags = 0;
    };

    constexpr UnresolvedMove() noexcept = default;
    constexpr explicit UnresolvedMove(Kind kind) noexcept : bits_(pack_field(kind, 22)) {}
    constexpr explicit UnresolvedMove(const Parts& p) noexcept
        : bits_(pack_field(p.to_file, 0) | pack_field(p.to_rank, 3) | pack_field(p.from_file, 7) |
                pack_field(p.from_rank, 11) | pack_field(p.piece, 15) | pack_field(p.promotion, 18) |
                pack_field(is_simple(p), 21) | pack_field(p.notation_flags, 25)) {}

    [[nodiscard]] constexpr Kind kind() const noexcept { return static_cast<Kind>(get_field(22, 7)); }
    /// Whether the move has a piece and a target square, no notation flags, and cannot be a promotion.
    [[nodiscard]] constexpr bool is_simple() const noexcept { return get_field(21, 1) != 0; }
    [[nodiscard]] constexpr unsigned notation_flags() const noexcept { return bits_ >> 25; }
    [[nodiscard]] constexpr Parts parts() const noexcept {
        return {static_cast<Piece>(get_field(15, 7)),
                get_field(7, 15),
                get_field(11, 15),
                get_field(0, 7),
                get_field(3, 15),
                static_cast<Piece>(get_field(18, 7)),
                notation_flags()};
    }

    /// Whether a pawn moves to the last rank without a promotion piece, like the `e8` in `e8 = Q`.
    [[nodiscard]] constexpr bool lacks_promotion() const noexcept {
        const Parts p = parts();
        return kind() == Kind::ordinary && p.piece == Piece::pawn && p.to_rank % 7 == 0 &&
               p.promotion == Piece::none;
    }

    friend constexpr bool operator==(UnresolvedMove, UnresolvedMove) noexcept = default;

private:
    static constexpr bool is_simple(const Parts& p) noexcept {
        return p.piece != Piece::none && p.to_rank != kAny && p.notation_flags == 0 &&
               (p.piece != Piece::pawn || p.to_rank % 7 != 0);
    }
    template <class Value>
    static constexpr std::uint32_t pack_field(Value value, int shift) noexcept {
        return static_cast<std::uint32_t>(value) << shift;
    }
    [[nodiscard]] constexpr int get_field(int shift, unsigned mask) const noexcept {
        return static_cast<int>(bits_ >> shift & mask);
    }

    std::uint32_t bits_ = 0;
};

struct MoveParseResult {
    UnresolvedMove move;
    std::size_t length = 0;  ///< The number of characters consumed; 0 if the text does not start with a move.
};

/// Parses the move at the start of normalized `text`, in short algebraic, long algebraic or coordinate
/// notation.
MoveParseResult parse_move_text(std::string_view text) noexcept;

/// Resolves the notation flags of `moves`, the moves of one game, from the conventions that they all follow.
void disambiguate_notation(std::span<UnresolvedMove> moves) noexcept;

}  // namespace book
