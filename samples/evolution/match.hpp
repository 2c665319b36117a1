#pragma once

// A match between two players, and its Elo estimate.

#include <book/book.hpp>
#include <vector>

#include "self_play.hpp"

namespace sample {

struct MatchOptions {
    int pair_count = 0;  ///< The number of game pairs; at least 1.
    int seed = 0;
    int thread_count = 1;
    Adjudication adjudication = Adjudication::none;
};

/// An Elo difference and its 95% confidence interval. A score of 0% or 100% is infinite.
struct EloEstimate {
    double elo = 0;
    double lower = 0;
    double upper = 0;
};

/// Returns the scores of `first`, one for each game pair. No opening repeats before all have been played.
std::vector<Score> play_match(std::vector<book::Position> openings, const Player& first, const Player& second,
                              const MatchOptions& options);

Score sum_scores(const std::vector<Score>& scores);

/// Treats each of `pair_scores` as one sample, because the two games of an opening are correlated.
EloEstimate estimate_elo(const std::vector<Score>& pair_scores);

}  // namespace sample
