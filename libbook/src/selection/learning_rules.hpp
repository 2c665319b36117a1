#pragma once

// The effect of one game on the moves of one position. Steps and deltas are in hundredths of a rating point.

#include "selection/selection.hpp"

namespace book {

inline constexpr int kFullStep = 100;
inline constexpr int kMinStep = 50;
inline constexpr int kStepTaper = 10;
inline constexpr int kFullStepMoveCount = 3;
inline constexpr int kMaxRatingDecrease = 300;

/// Returns the rating step for a move that `later_move_count` credited moves follow.
/// The last moves get the full step, so that a loss changes the variation before the opening.
constexpr int compute_rating_step(int later_move_count) noexcept {
    const int taper_count = std::max(0, later_move_count - (kFullStepMoveCount - 1));
    return std::max(kMinStep, kFullStep - kStepTaper * taper_count);
}

/// Returns 1.25 times `step`, for the handle that learned the game, so that an immediate rematch differs
/// more.
constexpr int scale_session_step(int step) noexcept {
    return (step * 5 + 2) / 4;
}

constexpr int get_signed_step(Outcome outcome, int step) noexcept {
    return outcome == Outcome::win ? step : outcome == Outcome::loss ? -step : 0;
}

/// Clamps the rating `hundredths` to the range that learning may reach from `base`. A ban, and a 0 from
/// annotations or an engine, are fixed.
constexpr Rating clamp_learned_rating(Rating base, Source source, int hundredths) noexcept {
    const bool is_refuted =
        base == Rating{} &&
        (source == Source::notes || source == Source::notes_placeholder || source == Source::engine);
    if (base.banned() || is_refuted) return base;
    return Rating::from_hundredths(std::max(hundredths, base.hundredths() - kMaxRatingDecrease));
}

/// Whether a move qualifies under the policy `cycle`.
constexpr bool qualifies_for_cycle(Rating base) noexcept {
    return base >= points(4);
}

/// Applies a position's learning `states` to its `choices`.
void apply_learning(std::span<Choice> choices, std::span<const MoveLearningState> states) noexcept;

/// Updates a position's `states` with one `outcome` of `played`. `position_choices` are all its moves.
void record_outcome(std::vector<MoveLearningState>& states, const Choice& played,
                    std::span<const Choice> position_choices, Outcome outcome, int step, int elo_gap = 0);

}  // namespace book
