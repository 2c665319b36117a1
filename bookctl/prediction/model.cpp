#include "prediction/model.hpp"

#include <algorithm>
#include <functional>

#include "prediction/features/batch.hpp"
#include "prediction/model_file.hpp"
#include "prediction/network/network.hpp"

namespace bookctl::prediction {

Model Model::load(const std::filesystem::path& path) {
    return read_model_file(path).model;
}

std::vector<PredictedMove> Model::predict(const Context& context) const {
    Context complete_context = context;
    auto& [own_elo, opponent_elo] = complete_context.elos;
    own_elo = own_elo.value_or(elo_range.median);
    if (!opponent_elo) opponent_elo = own_elo;

    Batch batch(design, elo_range);
    batch.add(complete_context);
    if (batch.moves.empty()) return {};
    const std::vector<float> probabilities = run_network(parameters, batch);
    std::vector<PredictedMove> moves(batch.moves.size());
    for (std::size_t i = 0; i < moves.size(); ++i) moves[i] = {batch.moves[i], probabilities[i]};
    std::ranges::stable_sort(moves, std::greater{}, &PredictedMove::probability);
    return moves;
}

}  // namespace bookctl::prediction
