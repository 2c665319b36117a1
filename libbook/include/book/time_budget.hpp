#pragma once

// Time management after the book ends: the rules that Blondie25 published for 40 moves in two hours, scaled
// to any time control.

#include <chrono>

#include "book/chess/position.hpp"
#include "book/export.h"

namespace book {

/// One side's clock, as in the UCI `go` command.
struct ChessClock {
    std::chrono::milliseconds left{};
    std::chrono::milliseconds increment{};
    int moves_to_go = 0;  ///< Until the next time control, including this move; 0 for sudden death.
};

/// The input of `time_budget`.
struct TimeSituation {
    ChessClock clock{};
    /// The time control's average time per move: `average_move_time` of the initial clock.
    std::chrono::milliseconds average{};
    /// The overhead of each move, such as communication latency.
    std::chrono::milliseconds margin{};
    /// The duration of the opponent's last move.
    std::chrono::milliseconds opponent_time{};
    /// Whether the opponent played the predicted move.
    bool expected = false;
    int moves_out_of_book = 1;  ///< By the side to move, including this move.
};

/// Returns the time per move that `clock` allows. Sudden death is treated as 40 moves to go.
BOOK_API std::chrono::milliseconds average_move_time(const ChessClock& clock) noexcept;

/// Returns the search time for the side to move: at least 1 ms, and otherwise less than `clock.left` minus
/// `margin`.
BOOK_API std::chrono::milliseconds time_budget(const Position& position,
                                               const TimeSituation& situation) noexcept;

}  // namespace book
