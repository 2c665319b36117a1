#include "operations/json/prediction_json.hpp"

namespace bookctl {

Json render_suggestions(const Suggestions& suggestions) {
    Json moves = Json::array();
    for (const auto& [move, probability] : suggestions.moves)
        moves.emplace_back(render_move(suggestions.position, move))["probability"] =
            round_fraction(probability);
    return moves;
}

}  // namespace bookctl
