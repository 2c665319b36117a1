#pragma once

#include "formats/stored_games/game_query.hpp"
#include "formats/stored_games/stored_game.hpp"

namespace formats {

/// Both are descending. `elo` is the sum of both players' ratings.
enum class GameOrder : std::uint8_t { elo, date };
inline constexpr auto kGameOrderNames = std::to_array<std::string_view>({"elo", "date"});

struct GameSummary {
    std::uint32_t id = 0;
    std::array<std::string, 2> players{};      ///< By color; empty if unknown.
    std::array<std::optional<int>, 2> elos{};  ///< By color.
    std::string date{};                        ///< `2024.03.31` or `2024.??.??`; empty if unknown.
    book::Result result = book::Result::unknown;
    book::Move move{};  ///< The game's move in the position.
};

struct GameList {
    std::uint64_t total_count = 0;
    std::vector<GameSummary> games{};
};

class GameSelection;

/// Returns the first `limit` games of `selection` that continue from `position`.
GameList find_games(GameSelection& selection, const book::Position& position, GameOrder order,
                    std::size_t limit);

}  // namespace formats
