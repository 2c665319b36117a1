#pragma once

#include "engine/uci/protocol.hpp"
#include "platform/clock.hpp"

namespace bookctl {

/// Collects the inputs of `book::time_budget` during one game.
class TimeManager {
public:
    struct Budget {
        platform::Milliseconds search_time;
        platform::Milliseconds margin;
    };

    /// Call once for each requested move. Returns nullopt if `go` has no clock for the side to move. Without
    /// a `fixed_margin`, in milliseconds, the margin depends on the clock. After a pondered move, the
    /// opponent's clock in `go` is out of date.
    std::optional<Budget> compute_budget(const book::Game& game, const uci::Go& go,
                                         std::optional<int> fixed_margin);
    /// `reply` is the expected move of the opponent, or null.
    void record_move(bool from_book, book::Move reply);

private:
    platform::Milliseconds average_move_time_{};
    int moves_to_go_ = 0;
    std::optional<platform::Milliseconds> opponent_clock_;
    std::optional<platform::Deadline> last_move_time_;
    book::Move expected_reply_;
    int engine_move_count_ = 0;  ///< Since the last book move.
};

}  // namespace bookctl
