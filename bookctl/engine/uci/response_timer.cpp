#include "engine/uci/response_timer.hpp"

#include <algorithm>
#include <utility>

namespace bookctl {

void ResponseTimer::expect_best_move(const uci::Go& go, book::Color side) noexcept {
    if (const std::optional<platform::Milliseconds> search_time = go.get_max_search_time(side))
        expect_within(std::max(*search_time, platform::Milliseconds(0)) + timeout_);
}

void ResponseTimer::expect_within(platform::Milliseconds duration) noexcept {
    response_deadline_ =
        std::min(response_deadline_, update_active_time() + std::min(duration, max_duration_));
}

void ResponseTimer::expect_score(std::int64_t node_count) noexcept {
    constexpr platform::Milliseconds kMaxNodeTime = std::chrono::days(1);
    score_deadline_ =
        update_active_time() + timeout_ + std::min(platform::Milliseconds(node_count), kMaxNodeTime);
}

bool ResponseTimer::has_expired() noexcept {
    return update_active_time() >= std::min(response_deadline_, score_deadline_);
}

ResponseTimer::Duration ResponseTimer::update_active_time() noexcept {
    const platform::SteadyClock::time_point now = platform::SteadyClock::now();
    return active_time_ += std::min<Duration>(now - std::exchange(last_update_time_, now), kMaxPollInterval);
}

}  // namespace bookctl
