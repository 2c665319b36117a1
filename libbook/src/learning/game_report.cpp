#include "learning/game_report.hpp"

namespace book {

GameReport make_live_report(const Game& game, Color side, Result result, const GameDetails& details) {
    GameReport report{.game = make_learned_game(game.start(), game.moves(), side, outcome_for(side, result)),
                      .first_ply = details.first_ply};
    report.game.elo_gap = details.elo_gap;
    report.game.is_provisional = details.provisional;
    if (details.last_move_time) report.last_move_time_ms = to_unix_milliseconds(*details.last_move_time);
    // An engine that is restarted for each move sees only the last one; the others were not forced on it.
    if (details.first_ply && game.moves().size() >= *details.first_ply + 2)
        report.opening_ply_count = *details.first_ply;
    return report;
}

std::int64_t to_unix_milliseconds(std::chrono::system_clock::time_point time) noexcept {
    return std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

}  // namespace book
