#pragma once

#include <vector>

#include "prediction/context.hpp"
#include "prediction/design.hpp"
#include "prediction/elo_range.hpp"
#include "prediction/network/network_input.hpp"

namespace bookctl::prediction {

/// The encoded inputs of several positions. Only legal moves are encoded, which masks all other outputs.
struct Batch {
    Batch(Design network_design, EloRange range) : design(network_design), elo_range(range) {}

    /// Appends a position. `played_move` is legal, or empty if the batch is not used for training.
    void add(const Context& context, book::Move played_move = {});
    void clear() noexcept;
    /// The result is valid until the batch changes.
    [[nodiscard]] NetworkInput get_input() const noexcept;

    Design design;
    EloRange elo_range;
    std::vector<PositionInput> positions;
    std::vector<MoveInput> move_inputs;
    std::vector<book::Move> moves;  ///< Parallel to `move_inputs`.
    std::vector<std::uint16_t> features;
    std::vector<float> piece_values;
};

/// The numbers of distinct features.
struct FeatureCounts {
    int position;
    int move;
};

FeatureCounts count_features();

}  // namespace bookctl::prediction
