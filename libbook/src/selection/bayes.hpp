#pragma once

// The policy `bayes`: a normal posterior for each move's value in Elo, and Thompson sampling from it.

#include "selection/selection.hpp"

namespace book {

/// Each game through a position decays the statistics of all its moves by 1 / `kDecayGameCount`. Results thus
/// have a half-life of 208 games there, and a rarely played move is tried again.
inline constexpr int kDecayGameCount = 300;

/// Applies one game's decay to the `states` of a position's moves.
void decay_statistics(std::span<MoveLearningState> states) noexcept;

/// Returns one game's contribution to a move's statistics. `elo_gap` is the opponent's Elo minus the
/// learner's.
BayesStatistics make_game_statistics(Outcome outcome, int elo_gap) noexcept;

/// Sets each qualifying move's `chance` to the probability that its sample is the best, and the others' to 0.
/// `exponent` scales the prior that the base ratings give.
void compute_thompson_probabilities(std::span<Choice> choices, double exponent);

}  // namespace book
