#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

namespace book {

/// What an engine knows about a game besides its moves and its result.
struct GameDetails {
    /// The opponent's Elo minus the learner's, or 0 if unknown.
    int elo_gap = 0;
    /// The result is inferred from a mate score. A later report of the same game, or its PGN, replaces it.
    bool provisional = false;
    /// The number of plies that had been played when the engine was first asked to move in this game. They
    /// are a forced opening, or were played before the engine was restarted.
    std::optional<std::size_t> first_ply{};
    /// When the engine last moved. A matching PGN game that was learned after this time is the same game.
    /// Defaults to the time of the handle's last `pick`.
    std::optional<std::chrono::system_clock::time_point> last_move_time{};
};

}  // namespace book
