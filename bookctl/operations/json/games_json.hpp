#pragma once

#include "operations/count_games_by_year.hpp"
#include "operations/json/json.hpp"
#include "operations/list_games.hpp"

namespace bookctl {

/// `{"fen", "total", "layer", "warnings", "games": [{"id", "white", "black", "white_elo", "black_elo",
/// "date", "result", "move", "uci"}]}`. `move` is in SAN, and an unknown value is null.
Json to_json(const ListGamesResult& result);
/// `{"tags": {NAME: VALUE}, "fen", "result", "truncated", "moves": [{"san", "uci"}]}`. `fen` is the start.
Json to_json(const formats::StoredGame& game);
/// `{"years", "book_games", "games", "moves": [{"san", "uci", "games"}]}`, with arrays parallel to `years`.
Json to_json(const GamesByYearResult& result);

}  // namespace bookctl
