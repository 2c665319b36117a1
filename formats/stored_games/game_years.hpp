#pragma once

#include <map>

#include "formats/stored_games/game_query.hpp"

namespace formats {

/// Omits games without a date, and years without a game.
using CountsByYear = std::map<int, std::uint64_t>;

struct GameYears {
    CountsByYear book_counts{};  ///< All games that match for the side to move.
    std::vector<std::pair<book::Move, CountsByYear>> moves{};
};

/// Counts the matching games in the highest layer that has one in `position`. Throws `GamesNotStoredError`.
GameYears count_game_years(book::LayeredBook& layered_book, const GameQuery& query,
                           const book::Position& position);

}  // namespace formats
