#pragma once

// The layout of an Arena book: a header that takes the space of 900 records, then a tree of moves from the
// standard starting position. Integers are little-endian.

#include <array>
#include <cstdint>
#include <string_view>

#include "book/chess/types.hpp"

namespace formats::arena {

inline constexpr std::string_view kAbkSignature = "\3ABK";
inline constexpr std::string_view kAb2Signature = "\3AB2";

inline constexpr std::uint32_t kFirstRecordIndex = 900;
inline constexpr std::uint32_t kNoRecord = ~std::uint32_t{0};

/// Indexed by the absolute value of `Record::promotion`.
inline constexpr std::array kPromotions = {book::Piece::none, book::Piece::rook, book::Piece::knight,
                                           book::Piece::bishop, book::Piece::queen};

struct Record {
    std::uint8_t from = 0;
    std::uint8_t to = 0;        ///< Castling is the king's step of two squares.
    std::int8_t promotion = 0;  ///< Negative for White.
    std::uint8_t priority = 0;  ///< From 0 to 9.
    std::uint32_t games = 0;
    std::array<std::uint32_t, 2> wins{};  ///< Indexed by `Color`.
    /// In `ABK`, the first byte marks a deleted move. In `AB2`, it is the captured piece, and the last one
    /// does.
    std::array<std::uint8_t, 4> flags{};
    std::uint32_t first_reply = kNoRecord;
    std::uint32_t next_alternative = kNoRecord;
};

#pragma pack(push, 1)
template <std::size_t kCapacity>
struct ShortString {
    std::uint8_t size = 0;
    std::array<char, kCapacity> characters{};

    constexpr ShortString() noexcept = default;
    constexpr explicit ShortString(std::string_view text) {
        size = static_cast<std::uint8_t>(text.copy(characters.data(), kCapacity));
    }
    friend bool operator==(const ShortString&, const ShortString&) = default;
};

/// The used part of the header.
struct Header {
    std::array<char, 4> signature{};
    std::uint32_t header_bytes = kFirstRecordIndex * sizeof(Record);
    std::uint32_t record_bytes = sizeof(Record);
    ShortString<120> comment{};
    ShortString<80> author{};
    std::uint32_t plies = 0;       ///< The depth of the tree.
    std::uint32_t move_count = 0;  ///< Without deleted moves.
    // The conditions for playing a move.
    std::int32_t min_games = 0;
    std::int32_t min_wins = 0;
    std::int32_t min_white_score_percent = 0;
    std::int32_t min_black_score_percent = 0;
    // From 0 to 15; see weights.cpp.
    std::int32_t priority_influence = 0;
    std::int32_t games_influence = 0;
    std::int32_t score_influence = 0;
    std::int32_t max_plies = 0;  ///< The book is used for this many plies of a game.
};
#pragma pack(pop)

static_assert(sizeof(Record) == 28 && sizeof(Header) == 254);

/// The author of the files that `write_arena` writes. Their counts are those of a move in its position, and
/// recur with each transposition. In other files, each record counts the games of its own line.
inline constexpr std::string_view kExportAuthor = "bookctl";

/// The influence at which a probability is proportional to the value.
inline constexpr int kLinearInfluence = 3;

}  // namespace formats::arena
