#pragma once

#include <algorithm>

namespace bookctl::prediction {

/// The ratings that a model was trained on, without outliers. All 0 if no game had a rating.
struct EloRange {
    static constexpr int kMaxElo = 4000;

    int min = 0;
    int median = 0;
    int max = 0;

    [[nodiscard]] constexpr bool is_empty() const noexcept { return max == 0; }
    [[nodiscard]] constexpr int clamp(int elo) const noexcept { return std::clamp(elo, min, max); }
};

}  // namespace bookctl::prediction
