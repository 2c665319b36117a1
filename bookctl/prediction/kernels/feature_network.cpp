// `Design::features`. The trunk summarizes the position. The score of a move is the sum of
// - the trunk's outputs for its pair of squares, and for its piece on its origin and on its destination, and
// - a small network over the move's features, whose input bias and output weights depend on the trunk.

#include "prediction/kernels/layers.hpp"

namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET {
namespace {

class FeaturePass : FeatureLayout {
public:
    explicit FeaturePass(const NetworkPass& pass) : pass_(pass), input_(pass.input) {}

    void run_forward() {
        embedded_.resize(kInputWidth, input_.position_count);
        for (int i = 0; i < input_.position_count; ++i) {
            embedded_.col(i) =
                sum_embeddings<kInputWidth>(position_embeddings, input_.positions[i].features).cwiseMax(0.0F);
        }
        projected_ = apply_layer(input_layer, embedded_);
        residual_hidden_ = apply_layer(residual_hidden_layer, projected_).cwiseMax(0.0F);
        trunk_ = projected_ + apply_layer(residual_output_layer, residual_hidden_);
        context_ = apply_layer(context_layer, trunk_);

        move_embedded_.resize(kMoveWidth, input_.move_count);
        for_each_move([&](int position, int move) {
            get_column<kMoveWidth>(move_embedded_, move) =
                (sum_embeddings<kMoveWidth>(move_embeddings, input_.moves[move].features) +
                 get_column<kMoveWidth>(context_, position))
                    .cwiseMax(0.0F);
        });
        move_hidden_ = apply_layer(move_layer, move_embedded_).cwiseMax(0.0F);
        for_each_move([&](int position, int move) {
            pass_.probabilities[move] =
                get_column<kTrunkWidth>(trunk_, position).dot(sum_output_weights(input_.moves[move])) +
                get_column<kMoveHiddenWidth>(move_hidden_, move).dot(get_gate(context_, position));
        });
        apply_softmax(pass_);
    }

    void run_backward() const {
        Matrix trunk_gradient = Matrix::Zero(kTrunkWidth, input_.position_count);
        Matrix context_gradient = Matrix::Zero(context_.rows(), input_.position_count);
        backpropagate_moves(trunk_gradient, context_gradient);
        trunk_gradient += backpropagate_layer(context_layer, trunk_, context_gradient);
        Matrix hidden_gradient = backpropagate_layer(residual_output_layer, residual_hidden_, trunk_gradient);
        backpropagate_relu(residual_hidden_, hidden_gradient);
        trunk_gradient += backpropagate_layer(residual_hidden_layer, projected_, hidden_gradient);
        Matrix embedded_gradient = backpropagate_layer(input_layer, embedded_, trunk_gradient);
        backpropagate_relu(embedded_, embedded_gradient);
        for (int i = 0; i < input_.position_count; ++i) {
            backpropagate_embeddings<kInputWidth>(position_embeddings, input_.positions[i].features,
                                                  get_column<kInputWidth>(embedded_gradient, i));
        }
    }

private:
    /// Adds to the gradients of the moves' parameters, of `trunk_` and of `context_`.
    void backpropagate_moves(Matrix& trunk_gradient, Matrix& context_gradient) const {
        // These have one column for each sampled move.
        Eigen::Matrix2Xi position_and_move_indices(2, input_.move_count);
        Matrix embedded(kMoveWidth, input_.move_count);
        Matrix hidden_gradient(kMoveHiddenWidth, input_.move_count);
        int sampled_count = 0;
        float remainder = pass_.sampling_threshold / 2;
        for_each_move([&](int position, int move) {
            float gradient = get_score_gradient(pass_, input_.positions[position], move);
            if (gradient >= 0 && gradient < pass_.sampling_threshold) {
                remainder += gradient;
                if (remainder < pass_.sampling_threshold) return;
                gradient = pass_.sampling_threshold;
                remainder -= gradient;
            }
            const Vector<kTrunkWidth> scaled_trunk = gradient * get_column<kTrunkWidth>(trunk_, position);
            get_column<kTrunkWidth>(trunk_gradient, position) +=
                gradient * sum_output_weights(input_.moves[move]);
            for_each_output(input_.moves[move], [&](TensorId tensor_id, int column_index) {
                get_column<kTrunkWidth>(get_gradient(pass_, tensor_id), column_index) += scaled_trunk;
            });
            const auto hidden = get_column<kMoveHiddenWidth>(move_hidden_, move);
            get_gate(context_gradient, position) += gradient * hidden;
            get_column<kMoveHiddenWidth>(hidden_gradient, sampled_count) =
                gradient * get_gate(context_, position);
            backpropagate_relu(hidden, get_column<kMoveHiddenWidth>(hidden_gradient, sampled_count));
            get_column<kMoveWidth>(embedded, sampled_count) = get_column<kMoveWidth>(move_embedded_, move);
            position_and_move_indices.col(sampled_count++) << position, move;
        });
        embedded.conservativeResize(Eigen::NoChange, sampled_count);
        hidden_gradient.conservativeResize(Eigen::NoChange, sampled_count);
        Matrix embedded_gradient = backpropagate_layer(move_layer, embedded, hidden_gradient);
        backpropagate_relu(embedded, embedded_gradient);
        for (int i = 0; i < sampled_count; ++i) {
            const auto gradient = get_column<kMoveWidth>(embedded_gradient, i);
            get_column<kMoveWidth>(context_gradient, position_and_move_indices(0, i)) += gradient;
            backpropagate_embeddings<kMoveWidth>(
                move_embeddings, input_.moves[position_and_move_indices(1, i)].features, gradient);
        }
    }

    /// Calls `visit(position_index, move_index)`.
    template <class Visit>
    [[gnu::flatten]] void for_each_move(Visit visit) const {
        for (int position = 0; position < input_.position_count; ++position) {
            const auto [begin, end] = input_.positions[position].moves;
            for (int move = begin; move < end; ++move) visit(position, move);
        }
    }

    /// Calls `visit(tensor_id, column_index)`.
    template <class Visit>
    static void for_each_output(const MoveInput& move, Visit visit) {
        visit(square_pair_outputs, move.square_pair);
        visit(piece_origin_outputs, move.piece_origin);
        visit(piece_destination_outputs, move.piece_destination);
    }

    [[nodiscard]] Vector<kTrunkWidth> sum_output_weights(const MoveInput& move) const {
        Vector<kTrunkWidth> sum = Vector<kTrunkWidth>::Zero();
        for_each_output(move, [&](TensorId tensor_id, int column_index) {
            sum += get_column<kTrunkWidth>(get_weights(pass_, tensor_id), column_index);
        });
        return sum;
    }

    template <class AnyMatrix>
    static auto get_gate(AnyMatrix& context, int position)
        -> decltype(context.col(position).template tail<kMoveHiddenWidth>()) {
        return context.col(position).template tail<kMoveHiddenWidth>();
    }

    /// The number of floats that the vector registers hold at once.
    static constexpr int kSliceWidth = 64;
    using Slice = Vector<kSliceWidth>;

    template <int kWidth>
    [[nodiscard, gnu::flatten]] Vector<kWidth> sum_embeddings(TensorId tensor_id, IndexRange features) const {
        const float* const embeddings = get_weights(pass_, tensor_id).data();
        Vector<kWidth> sum;
        for (int row = 0; row < kWidth; row += kSliceWidth) {
            Slice slice = Slice::Zero();
            for (int i = features.begin; i < features.end; ++i)
                slice += Slice::Map(embeddings + input_.features[i] * kWidth + row);
            sum.template segment<kSliceWidth>(row) = slice;
        }
        return sum;
    }

    template <int kWidth>
    [[gnu::flatten]] void backpropagate_embeddings(TensorId tensor_id, IndexRange features,
                                                   const Vector<kWidth>& sum_gradient) const {
        float* const gradient = get_gradient(pass_, tensor_id).data();
        const std::uint16_t* const indices = input_.features;
        for (int row = 0; row < kWidth; row += kSliceWidth) {
            const Slice slice = sum_gradient.template segment<kSliceWidth>(row);
            for (int i = features.begin; i < features.end; ++i)
                Slice::Map(gradient + indices[i] * kWidth + row) += slice;
        }
    }

    [[nodiscard]] Matrix apply_layer(TensorId tensor_id, const Matrix& input) const {
        const auto weights = get_weights(pass_, tensor_id);
        Matrix output(weights.rows(), input.cols());
        output.colwise() = weights.col(input.rows());
        output.noalias() += weights.leftCols(input.rows()) * input;
        return output;
    }

    /// Adds to the gradient of the layer, and returns that of `input`.
    [[nodiscard]] Matrix backpropagate_layer(TensorId tensor_id, const Matrix& input,
                                             const Matrix& output_gradient) const {
        auto gradient = get_gradient(pass_, tensor_id);
        gradient.leftCols(input.rows()).noalias() += output_gradient * input.transpose();
        for (const auto column : output_gradient.colwise()) gradient.col(input.rows()) += column;
        return get_weights(pass_, tensor_id).leftCols(input.rows()).transpose() * output_gradient;
    }

    /// Both arguments are contiguous.
    static void backpropagate_relu(const auto& output, auto&& gradient) {
        // The compiler vectorizes this loop; Eigen 3.4 does not vectorize `select`.
        const float* const outputs = output.data();
        float* const gradients = gradient.data();
        for (Eigen::Index i = 0; i < output.size(); ++i) gradients[i] = outputs[i] > 0 ? gradients[i] : 0;
    }

    const NetworkPass& pass_;
    const NetworkInput& input_;
    Matrix embedded_;
    Matrix projected_;
    Matrix residual_hidden_;
    Matrix trunk_;
    Matrix context_;
    Matrix move_embedded_;
    Matrix move_hidden_;
};

}  // namespace

void run_feature_network(const NetworkPass& pass) {
    FeaturePass feature_pass(pass);
    feature_pass.run_forward();
    if (pass.gradient != nullptr) feature_pass.run_backward();
}

}  // namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET
