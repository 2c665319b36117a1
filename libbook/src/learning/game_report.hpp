#pragma once

#include <cstdint>
#include <optional>

#include "book/game_details.hpp"
#include "learning/learned_game.hpp"

namespace book {

/// One side of a game as an engine or a PGN file reports it, with the context that is not stored.
struct GameReport {
    LearnedGame game;
    /// The plies that a match runner or GUI supplied. Unless the book could have chosen each of the learner's
    /// moves among them, none of them is credited.
    std::size_t opening_ply_count = 0;
    std::optional<std::size_t> first_ply{};           ///< See `GameDetails`.
    std::optional<std::int64_t> last_move_time_ms{};  ///< Unix time; see `GameDetails`.
    /// The fingerprint under which format version 1 stored this game from a file, or 0.
    std::uint64_t version_1_fingerprint = 0;
};

/// Returns the report of a game that an engine has played as `side`.
GameReport make_live_report(const Game& game, Color side, Result result, const GameDetails& details = {});

std::int64_t to_unix_milliseconds(std::chrono::system_clock::time_point time) noexcept;

}  // namespace book
