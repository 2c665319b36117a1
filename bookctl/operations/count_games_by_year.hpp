#pragma once

#include "book/chess/game.hpp"
#include "formats/stored_games/game_query.hpp"

namespace bookctl {

struct GamesByYearOptions {
    book::Game line{};
    formats::GameQuery games{};
};

/// Each vector of counts is parallel to `years`. Games without a date are omitted.
struct GamesByYearResult {
    struct MoveCounts {
        book::Move move;
        std::vector<std::uint64_t> game_counts{};
    };

    book::Position position;
    std::vector<int> years{};                      ///< Ascending; each has at least one matching game.
    std::vector<std::uint64_t> book_counts{};      ///< All games that match for the side to move.
    std::vector<std::uint64_t> position_counts{};  ///< The sums of `moves`.
    std::vector<MoveCounts> moves{};               ///< By descending total.
};

/// Counts the matching stored games of the position at the end of `options.line` by year. Throws
/// `formats::GamesNotStoredError` if the book stores no games.
GamesByYearResult count_games_by_year(book::LayeredBook& layered_book, const GamesByYearOptions& options);

}  // namespace bookctl
