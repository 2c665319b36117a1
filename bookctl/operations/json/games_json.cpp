#include "operations/json/games_json.hpp"

#include "book/chess/notation.hpp"

namespace bookctl {
namespace {

Json make_nullable_text_json(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

}  // namespace

Json to_json(const ListGamesResult& result) {
    Json games = Json::array();
    for (const formats::GameSummary& game : result.games) {
        games.push_back({{"id", game.id},
                         {"white", make_nullable_text_json(game.players[0])},
                         {"black", make_nullable_text_json(game.players[1])},
                         {"white_elo", to_nullable_json(game.elos[0])},
                         {"black_elo", to_nullable_json(game.elos[1])},
                         {"date", make_nullable_text_json(game.date)},
                         {"result", to_string(game.result)},
                         {"move", to_san(result.position, game.move)},
                         {"uci", to_uci(result.position, game.move)}});
    }
    return {{"fen", result.position.fen()},
            {"total", result.total_count},
            {"layer", result.layer},
            {"warnings", result.warnings},
            {"games", std::move(games)}};
}

Json to_json(const formats::StoredGame& game) {
    Json tags = Json::object();
    for (const auto& [name, value] : game.tags) tags[name] = value;
    return {{"tags", tags},
            {"fen", game.game.start().fen()},
            {"result", to_string(game.result)},
            {"truncated", game.is_truncated},
            {"moves", render_line(game.game)}};
}

Json to_json(const GamesByYearResult& result) {
    Json moves = Json::array();
    for (const auto& [move, game_counts] : result.moves)
        moves.emplace_back(render_move(result.position, move))["games"] = game_counts;
    return {{"years", result.years},
            {"book_games", result.book_counts},
            {"games", result.position_counts},
            {"moves", moves}};
}

}  // namespace bookctl
