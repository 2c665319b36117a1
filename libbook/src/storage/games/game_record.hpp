#pragma once

// A stored game before it is divided among the tables `game_attributes` and `game_texts`.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "chess/unresolved_move.hpp"

namespace book {

/// The block number times `kGamesPerBlock`, plus the index within the block. A block need not be full.
using GameId = std::uint32_t;
inline constexpr GameId kGamesPerBlock = 256;

/// The numeric properties of a game that filters test.
struct GameAttributes {
    std::array<std::int32_t, 2> elos{};  ///< By color; 0 if unknown.
    /// The first and the last possible day as YYYYMMDD; 0 if unknown.
    std::int32_t first_day = 0;
    std::int32_t last_day = 0;
    std::int32_t ply_count = 0;
    Result result = Result::unknown;
    Variant variant = Variant::standard;
    std::uint8_t speed = 0;          ///< 0 if unknown, otherwise 1 + a `formats::Speed`.
    std::uint8_t termination = 0;    ///< A `formats::Termination`.
    std::uint8_t counted_sides = 0;  ///< Bit `index(color)` is set if the counts include that side's moves.
    /// The sides for which an earlier record has the same game up to a lower ply limit.
    std::uint8_t extended_sides = 0;

    [[nodiscard]] int get_year() const noexcept { return first_day / 10'000; }
};

/// The tag section and the main line of a game, as written in the PGN.
struct GameText {
    std::string tags{};
    std::vector<UnresolvedMove> moves{};
};

struct GameRecord {
    GameAttributes attributes{};
    std::array<std::string, 2> players{};  ///< By color.
    std::string time_control{};
    /// The game's key in the table `games` if a more complete version can supersede it, otherwise 0.
    Key unfinished_fingerprint = 0;
    GameText text{};
};

void write_attributes(ByteWriter& out, const GameAttributes& attributes);
GameAttributes read_attributes(ByteReader& in);

/// Writes what a split file carries of `game`: all but `unfinished_fingerprint`.
void write_game_record(ByteWriter& out, const GameRecord& game);
void read_game_record(ByteReader& in, GameRecord& game);

/// Returns the move with the bit pattern `bits`. Throws `Error` if a field is out of range.
UnresolvedMove decode_unresolved_move(std::uint32_t bits);

/// Reads a varint. Throws `Error` unless it is below `limit`.
inline std::uint32_t read_varint_below(ByteReader& in, std::uint64_t limit) {
    const std::uint64_t value = in.read_varint();
    if (value >= limit) throw_decode_error();
    return static_cast<std::uint32_t>(value);
}

}  // namespace book
