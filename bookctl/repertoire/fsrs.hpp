#pragma once

// The memory model FSRS-7 (Free Spaced Repetition Scheduler) with its published default parameters. It has
// two of the model's four grades: a wrong answer is Again, and a correct one is Good. Times are in days.

namespace bookctl {

/// The memory of one item, as two traces that decay at different rates.
struct MemoryState {
    double slow_stability;
    double fast_stability;
    double difficulty;  ///< From 1 to 10.
};

/// Returns the state after an item's first review.
MemoryState get_initial_memory(bool is_correct) noexcept;

/// Returns the state after a review that follows the previous one by `elapsed_days`, which must be >= 0.
MemoryState update_memory(const MemoryState& state, double elapsed_days, bool is_correct) noexcept;

/// Returns the days after a review at which the probability of recall falls to `retention`, from one second
/// to 100 years.
double compute_interval(const MemoryState& state, double retention) noexcept;

}  // namespace bookctl
