#pragma once

#include <climits>
#include <cstdlib>
#include <optional>
#include <unordered_map>

#include "analysis/suite.hpp"

namespace bookctl {

/// Inclusive bounds on the evaluation at the end of a line, in centipawns. All that are set must hold.
struct ScoreWindow {
    // For White.
    std::optional<int> min_score{};
    std::optional<int> max_score{};
    // For the side that is ahead.
    std::optional<int> min_advantage{};
    std::optional<int> max_advantage{};

    [[nodiscard]] bool is_set() const noexcept {
        return min_score || max_score || min_advantage || max_advantage;
    }
    [[nodiscard]] bool contains(int white_score) const noexcept {
        const int advantage = std::abs(white_score);
        return white_score >= min_score.value_or(INT_MIN) && white_score <= max_score.value_or(INT_MAX) &&
               advantage >= min_advantage.value_or(0) && advantage <= max_advantage.value_or(INT_MAX);
    }
};

/// Evaluations in centipawns for White, by position.
using WhiteScores = std::unordered_map<book::Key, int>;

/// Parameters of an opening suite. The defaults are those of `book::SuiteRequest`.
struct SuiteOptions {
    std::optional<std::size_t> line_count{};
    std::optional<std::size_t> plies{};
    std::optional<std::uint64_t> seed{};
    std::optional<book::Variant> variant{};
    ScoreWindow window{};
    WhiteScores searched_scores{};  ///< From `score_suite`. They override the stored evaluations.

    [[nodiscard]] book::SuiteRequest make_request() const {
        const book::SuiteRequest defaults;
        return {.count = line_count.value_or(defaults.count),
                .plies = plies.value_or(defaults.plies),
                .seed = seed.value_or(defaults.seed),
                .variant = variant};
    }
};

}  // namespace bookctl
