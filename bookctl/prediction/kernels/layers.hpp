#pragma once

// The layers that both designs use. A matrix of activations has one column for each position or move.

#include <Eigen/Core>

#include "prediction/kernels/kernels.hpp"

namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET {

void run_feature_network(const NetworkPass& pass);
void run_original_network(const NetworkPass& pass);
void apply_optimizer_step(const OptimizerStep& step);

using Matrix = Eigen::MatrixXf;
template <int kSize>
using Vector = Eigen::Matrix<float, kSize, 1>;

inline Eigen::Map<const Matrix> get_weights(const NetworkPass& pass, int tensor_id) {
    const Tensor& tensor = pass.tensors[tensor_id];
    return {pass.parameters + tensor.offset, tensor.row_count, tensor.column_count};
}
inline Eigen::Map<Matrix> get_gradient(const NetworkPass& pass, int tensor_id) {
    const Tensor& tensor = pass.tensors[tensor_id];
    return {pass.gradient + tensor.offset, tensor.row_count, tensor.column_count};
}

/// Returns a column of `matrix`, which has `kSize` rows. The constant size unrolls operations on it.
template <int kSize, class AnyMatrix>
auto get_column(AnyMatrix&& matrix, int column_index) {
    return matrix.col(column_index).template head<kSize>();
}

/// Replaces the scores in `pass.probabilities` with their softmax over the moves of each position.
inline void apply_softmax(const NetworkPass& pass) {
    // Keeps probabilities positive, and gradients out of the slow subnormal range.
    constexpr float kMinRelativeScore = -30;
    for (int i = 0; i < pass.input.position_count; ++i) {
        const auto [begin, end] = pass.input.positions[i].moves;
        Eigen::Map<Eigen::ArrayXf> values(pass.probabilities + begin, end - begin);
        // A temporary is aligned, so the order of the sum does not depend on the address of `values`.
        const Eigen::ArrayXf weights = (values - values.maxCoeff()).max(kMinRelativeScore).exp();
        values = weights / weights.sum();
    }
}

/// Returns the derivative of the cross-entropy of `position` by the score of the move at `move_index`.
inline float get_score_gradient(const NetworkPass& pass, const PositionInput& position, int move_index) {
    return pass.probabilities[move_index] - (move_index == position.played_move_index ? 1.0F : 0.0F);
}

}  // namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET
