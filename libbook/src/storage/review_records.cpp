#include "storage/review_records.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace book {

void merge_reviews(std::vector<Review>& reviews, std::span<const Review> incoming) {
    std::vector<Review> merged;
    std::ranges::set_union(reviews, incoming, std::back_inserter(merged));
    reviews = std::move(merged);
}

}  // namespace book
