// `Design::original`. Each pair of squares has its own network with one hidden layer of tanh units.

#include "prediction/kernels/layers.hpp"

namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET {
namespace {

constexpr int kHiddenWidth = OriginalLayout::kHiddenWidth;
constexpr int kBiasIndex = 64;

/// Calls `visit(column_index, value)` for each nonzero input of the hidden layer of `move`.
template <class Visit>
void for_each_input(const NetworkInput& input, int position_index, const MoveInput& move, Visit visit) {
    const int first_column = move.square_pair * (kBiasIndex + 1);
    const float* const values = input.piece_values + position_index * 64;
    for (int square = 0; square < 64; ++square) {
        if (values[square] != 0) visit(first_column + square, values[square]);
    }
    visit(first_column + kBiasIndex, 1.0F);
}

}  // namespace

[[gnu::flatten]] void run_original_network(const NetworkPass& pass) {
    const NetworkInput& input = pass.input;
    const auto hidden_weights = get_weights(pass, OriginalLayout::hidden_layers);
    const auto output_weights = get_weights(pass, OriginalLayout::output_layers);
    Matrix hidden(kHiddenWidth, input.move_count);
    for (int position = 0; position < input.position_count; ++position) {
        for (int i = input.positions[position].moves.begin; i < input.positions[position].moves.end; ++i) {
            const MoveInput& move = input.moves[i];
            Vector<kHiddenWidth> sum = Vector<kHiddenWidth>::Zero();
            for_each_input(input, position, move, [&](int column_index, float value) {
                sum += value * get_column<kHiddenWidth>(hidden_weights, column_index);
            });
            get_column<kHiddenWidth>(hidden, i) = sum.array().tanh();
            pass.probabilities[i] = get_column<kHiddenWidth>(hidden, i).dot(
                                        get_column<kHiddenWidth>(output_weights, move.square_pair)) +
                                    output_weights(kHiddenWidth, move.square_pair) +
                                    get_weights(pass, OriginalLayout::promotion_biases)(0, move.promotion);
        }
    }
    apply_softmax(pass);
    if (pass.gradient == nullptr) return;

    auto hidden_gradient = get_gradient(pass, OriginalLayout::hidden_layers);
    auto output_gradient = get_gradient(pass, OriginalLayout::output_layers);
    for (int position = 0; position < input.position_count; ++position) {
        for (int i = input.positions[position].moves.begin; i < input.positions[position].moves.end; ++i) {
            const MoveInput& move = input.moves[i];
            const float gradient = get_score_gradient(pass, input.positions[position], i);
            const Vector<kHiddenWidth> activations = get_column<kHiddenWidth>(hidden, i);
            get_column<kHiddenWidth>(output_gradient, move.square_pair) += gradient * activations;
            output_gradient(kHiddenWidth, move.square_pair) += gradient;
            get_gradient(pass, OriginalLayout::promotion_biases)(0, move.promotion) += gradient;
            const Vector<kHiddenWidth> sum_gradient =
                gradient * get_column<kHiddenWidth>(output_weights, move.square_pair).array() *
                (1 - activations.array().square());
            for_each_input(input, position, move, [&](int column_index, float value) {
                get_column<kHiddenWidth>(hidden_gradient, column_index) += value * sum_gradient;
            });
        }
    }
}

}  // namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET
