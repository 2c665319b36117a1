#pragma once

// Statistics computed from the learned games.

#include "book/chess/game.hpp"
#include "selection/layered_book.hpp"

namespace book {

/// One learned game's effect on the move that the learner chose in a position.
struct RatingHistoryEntry {
    std::int64_t played_time = 0;  ///< Unix time.
    Move move{};
    Outcome outcome = Outcome::draw;
    Rating before{};
    Rating after{};
};

/// Returns the rating changes of the book moves of `position` in learning order, on their current bases. A
/// move's last entry ends at its current rating. Omits the games whose effect a new base has cleared.
std::vector<RatingHistoryEntry> get_rating_history(LayeredBook& layered_book, const Position& position);

struct OpeningResults {
    std::string name;  ///< Without its variation; the first two plies if the book has no name.
    Color side = Color::white;
    Counts results{};  ///< For the learner.
    Game line{};       ///< The shortest line by which one of the games reached the opening.
};

/// Returns the learner's results for each opening and side, by descending game count.
std::vector<OpeningResults> get_results_by_opening(LayeredBook& layered_book);

}  // namespace book
