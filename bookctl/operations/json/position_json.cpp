#include "operations/json/position_json.hpp"

#include "book/chess/notation.hpp"
#include "operations/json/annotation_json.hpp"
#include "operations/json/prediction_json.hpp"

namespace bookctl {
namespace {

Json make_move_json(const book::Position& position, const MoveDetails& details) {
    const book::BookMove& move = details.book_move;
    Json json = {
        {"san", to_san(position, move.move)},
        {"uci", to_uci(position, move.move)},
        {"rating", move.rating.points()},
        {"base", move.base.points()},
        {"source", to_string(move.source)},
        {"banned", move.base.banned()},
        {"chance", round_fraction(move.chance)},
        {"games", move.counts.games()},
        {"wins", move.counts.wins()},
        {"draws", move.counts.draws()},
        {"losses", move.counts.losses()},
        {"unknown", move.counts.unknown()},
        {"average_elo", to_nullable_json(details.statistics.average_elo)},
        {"performance", to_nullable_json(details.statistics.performance)},
        {"last_year", to_nullable_json(details.statistics.last_year)},
        {"placeholder", is_placeholder(move.source)},
        {"learning", details.get_rating_delta()},
        {"learned",
         {{"wins", move.learned.wins()}, {"draws", move.learned.draws()}, {"losses", move.learned.losses()}}},
        {"barred", move.bar == book::Bar::none ? Json() : Json(to_string(move.bar))},
        {"layer", move.layer},
        {"score", nullptr}};
    json.update(to_json(details.annotation));
    if (const auto& evaluation = details.evaluation) {
        json["score"] = {{"centipawns", evaluation->centipawns},
                         {"engine", evaluation->engine},
                         {"nodes", evaluation->nodes}};
    }
    if (const auto& counts = details.reachability)
        json.update({{"positions", counts->reachable_count}, {"exclusive", counts->exclusive_count}});
    return json;
}

}  // namespace

Json to_json(const ShowResult& result) {
    const book::Position& position = result.line.position();
    Json moves = Json::array();
    for (const MoveDetails& details : result.moves) moves.push_back(make_move_json(position, details));
    Json json = {{"fen", position.fen()},
                 {"key", to_hex(position.key())},
                 {"mode", to_string(result.settings.mode)},
                 {"policy", to_string(result.settings.policy)},
                 {"opening", to_json(result.opening)},
                 {"annotation", to_json(result.annotation)},
                 {"moves", moves}};
    if (result.predictions) json["predictions"] = render_suggestions(*result.predictions);
    if (!result.warnings.empty()) json["warnings"] = result.warnings;
    return json;
}

}  // namespace bookctl
