#pragma once

#include <string>

#include "prediction/model.hpp"

namespace bookctl {

struct SuggestOptions {
    book::Game line{};
    prediction::PlayerElos elos{};
    std::size_t max_move_count = SIZE_MAX;
};

/// A position's legal moves, likeliest first.
struct Suggestions {
    book::Position position;
    std::vector<prediction::PredictedMove> moves;
};

Suggestions suggest_moves(const prediction::Model& model, const SuggestOptions& options);

/// Returns a line for each of `elos` that `model` replaces, because it is outside its training range.
std::vector<std::string> get_elo_warnings(const prediction::Model& model, prediction::PlayerElos elos);

}  // namespace bookctl
