#include "engine/proxy/time_manager.hpp"

#include <algorithm>

#include "book/time_budget.hpp"

namespace bookctl {
namespace {

/// Returns 50 ms, but at most a tenth of the time per move. In sudden death the budget reserves the margin
/// for 100 moves, which is then at most a quarter of the clock.
platform::Milliseconds compute_default_margin(const book::ChessClock& clock) noexcept {
    return std::clamp<platform::Milliseconds>(average_move_time(clock) / 10, platform::Milliseconds(1),
                                              platform::Milliseconds(50));
}

}  // namespace

std::optional<TimeManager::Budget> TimeManager::compute_budget(const book::Game& game, const uci::Go& go,
                                                               std::optional<int> fixed_margin) {
    const std::size_t own_index = index(game.position().side_to_move());
    const std::size_t opponent_index = 1 - own_index;
    if (!go.time[own_index]) return std::nullopt;
    const book::ChessClock clock{
        *go.time[own_index], go.increment[own_index].value_or(platform::Milliseconds(0)),
        static_cast<int>(std::clamp<std::int64_t>(go.movestogo.value_or(0), 0, 10'000))};
    const bool is_new_time_control =
        average_move_time_ == platform::Milliseconds(0) || (moves_to_go_ == 1 && clock.moves_to_go != 1);
    if (is_new_time_control) average_move_time_ = average_move_time(clock);
    moves_to_go_ = clock.moves_to_go;

    // Derive the opponent's time from its clock. If a new time control has just added time, use the elapsed
    // time.
    platform::Milliseconds opponent_time(-1);
    if (opponent_clock_ && go.time[opponent_index] && !go.ponder)
        opponent_time = *opponent_clock_ + go.increment[opponent_index].value_or(platform::Milliseconds(0)) -
                        *go.time[opponent_index];
    if (opponent_time.count() < 0 && last_move_time_)
        opponent_time =
            std::chrono::round<platform::Milliseconds>(platform::SteadyClock::now() - *last_move_time_);
    opponent_clock_ = go.ponder ? std::nullopt : go.time[opponent_index];

    const platform::Milliseconds margin =
        fixed_margin ? platform::Milliseconds(*fixed_margin) : compute_default_margin(clock);
    const platform::Milliseconds search_time = time_budget(
        game.position(), {.clock = clock,
                          .average = average_move_time_,
                          .margin = margin,
                          .opponent_time = opponent_time,
                          .expected = !game.moves().empty() && game.moves().back() == expected_reply_,
                          .moves_out_of_book = engine_move_count_ + 1});
    return Budget{search_time, margin};
}

void TimeManager::record_move(bool from_book, book::Move reply) {
    engine_move_count_ = from_book ? 0 : engine_move_count_ + 1;
    expected_reply_ = reply;
    last_move_time_ = platform::SteadyClock::now();
}

}  // namespace bookctl
