#pragma once

#include <cstdint>

#include "engine/uci/protocol.hpp"
#include "platform/clock.hpp"

namespace bookctl {

/// Decides when an engine has timed out. Time during which this process is suspended, as by Ctrl-Z, does not
/// count, so the caller must poll `has_expired` at intervals shorter than `kMaxPollInterval`.
class ResponseTimer {
public:
    /// A longer interval between two calls is assumed to be a suspension, and counts as this much.
    static constexpr platform::Milliseconds kMaxPollInterval{500};

    explicit ResponseTimer(platform::Milliseconds timeout) noexcept : timeout_(timeout) {}

    // These three only ever move the deadline earlier.

    /// For `uciok`, `readyok`, or `bestmove` after `stop`: due within the timeout.
    void expect_response() noexcept { expect_within(timeout_); }
    /// `bestmove` is due within the timeout after the time that `go` allows `side`. Sets no deadline if `go`
    /// has no time limit.
    void expect_best_move(const uci::Go& go, book::Color side) noexcept;
    void expect_within(platform::Milliseconds duration) noexcept;

    /// For a search limited to `node_count` nodes: the next score is due within the timeout plus one
    /// millisecond per node. Call again after each score.
    void expect_score(std::int64_t node_count) noexcept;

    /// Caps the duration of all later calls of the first three functions.
    void set_max_duration(platform::Milliseconds duration) noexcept { max_duration_ = duration; }
    /// Call when the response has arrived.
    void clear() noexcept { response_deadline_ = score_deadline_ = Duration::max(); }
    [[nodiscard]] bool has_expired() noexcept;

private:
    using Duration = platform::SteadyClock::duration;

    /// Returns the time since construction, without suspensions. The deadlines are on this scale.
    Duration update_active_time() noexcept;

    platform::Milliseconds timeout_;
    platform::Milliseconds max_duration_ = platform::Milliseconds::max();
    platform::SteadyClock::time_point last_update_time_ = platform::SteadyClock::now();
    Duration active_time_{};
    Duration response_deadline_ = Duration::max();
    Duration score_deadline_ = Duration::max();
};

}  // namespace bookctl
