#include "operations/suggest_moves.hpp"

#include <fmt/format.h>

namespace bookctl {

Suggestions suggest_moves(const prediction::Model& model, const SuggestOptions& options) {
    Suggestions suggestions{options.line.position(), model.predict(make_context(options.line, options.elos))};
    if (suggestions.moves.size() > options.max_move_count) suggestions.moves.resize(options.max_move_count);
    return suggestions;
}

std::vector<std::string> get_elo_warnings(const prediction::Model& model, prediction::PlayerElos elos) {
    const prediction::EloRange range = model.elo_range;
    if (model.design == prediction::Design::original && (elos.own || elos.opponent))
        return {"The Elo has no effect: it is no input of the original design."};
    if (elos.opponent == elos.own) elos.opponent.reset();
    std::vector<std::string> warnings;
    for (const std::optional<int> elo : {elos.own, elos.opponent}) {
        if (!elo || (!range.is_empty() && range.clamp(*elo) == *elo)) continue;
        warnings.push_back(
            range.is_empty() ? fmt::format("Elo {} has no effect: the model's games had no ratings.", *elo)
                             : fmt::format("Elo {} is treated as {}: the model's games range from {} to {}.",
                                           *elo, range.clamp(*elo), range.min, range.max));
    }
    return warnings;
}

}  // namespace bookctl
