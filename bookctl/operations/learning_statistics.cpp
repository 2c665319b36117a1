#include "operations/learning_statistics.hpp"

namespace bookctl {

std::vector<book::RatingHistoryEntry> list_rating_history(book::LayeredBook& layered_book,
                                                          const book::Position& position) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    return get_rating_history(layered_book, position);
}

std::vector<book::OpeningResults> list_opening_results(book::LayeredBook& layered_book) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    return get_results_by_opening(layered_book);
}

}  // namespace bookctl
