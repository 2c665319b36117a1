#pragma once

#include <filesystem>
#include <vector>

#include "prediction/context.hpp"
#include "prediction/design.hpp"
#include "prediction/elo_range.hpp"
#include "prediction/parameter_vector.hpp"

namespace bookctl::prediction {

struct PredictedMove {
    book::Move move;
    double probability = 0;
};

/// A trained move-prediction network.
struct Model {
    Design design = Design::features;
    EloRange elo_range{};
    ParameterVector parameters{};

    /// Reads a model or a checkpoint. Throws `book::Error` if the file is missing, corrupt or not a model.
    static Model load(const std::filesystem::path& path);

    /// Returns all legal moves, likeliest first. The default of `context.elos.own` is the median of the
    /// training games, and that of the opponent is the own Elo. Thread-safe.
    [[nodiscard]] std::vector<PredictedMove> predict(const Context& context) const;
};

}  // namespace bookctl::prediction
