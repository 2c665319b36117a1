#pragma once

#include "learning/learning_statistics.hpp"

namespace bookctl {

/// Returns the rating change that each learned game caused in `position`, in the order of learning.
std::vector<book::RatingHistoryEntry> list_rating_history(book::LayeredBook& layered_book,
                                                          const book::Position& position);

/// Returns the results of the learned games by opening and side, in descending order of game count.
std::vector<book::OpeningResults> list_opening_results(book::LayeredBook& layered_book);

}  // namespace bookctl
