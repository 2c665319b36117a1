#pragma once

// The tensors of each design, which are stored consecutively in one array of parameters. A change needs a new
// `kModelFormatVersion`.

#include <cstdint>

namespace bookctl::prediction {

/// A column-major matrix of parameters. The last column of a dense layer is its bias.
struct Tensor {
    int row_count;
    int column_count;
    float initial_deviation;  ///< The standard deviation of its random initial values.
    int offset = 0;
};

struct FeatureLayout {
    static constexpr int kInputWidth = 256;
    static constexpr int kTrunkWidth = 128;
    static constexpr int kResidualWidth = 256;
    static constexpr int kMoveWidth = 64;
    static constexpr int kMoveHiddenWidth = 32;

    enum TensorId : std::uint8_t {
        position_embeddings,
        input_layer,
        residual_hidden_layer,
        residual_output_layer,
        context_layer,  ///< From the trunk to the input of the move layer, followed by its output weights.
        move_embeddings,
        move_layer,
        square_pair_outputs,
        piece_origin_outputs,
        piece_destination_outputs,
        tensor_count,
    };
};

struct OriginalLayout {
    static constexpr int kHiddenWidth = 16;

    /// The first two have one dense layer for each pair of squares.
    enum TensorId : std::uint8_t { hidden_layers, output_layers, promotion_biases, tensor_count };
};

}  // namespace bookctl::prediction
