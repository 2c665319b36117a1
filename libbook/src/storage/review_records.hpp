#pragma once

// The records of the table `reviews`.

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "book/chess/types.hpp"

namespace book {

/// One answer that the user gave in the trainer. A position's reviews are distinct and in ascending order.
struct Review {
    static constexpr std::int64_t kMaxTime = std::int64_t{1} << 40;

    std::int64_t time = 0;  ///< Unix time, from 0 to `kMaxTime`.
    Move move{};            ///< The book move that the user played or, if `is_correct` is false, was shown.
    bool is_correct = false;

    friend auto operator<=>(const Review&, const Review&) = default;
};

/// Merge operator: the union, so the result does not depend on the order or on a repeated merge.
void merge_reviews(std::vector<Review>& reviews, std::span<const Review> incoming);

}  // namespace book
