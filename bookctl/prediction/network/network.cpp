#include "prediction/network/network.hpp"

#include <cassert>
#include <cmath>
#include <random>

namespace bookctl::prediction {
namespace {

/// The initial values keep the variance of a rectified input, times `gain`.
Tensor make_dense_layer(int output_width, int input_width, float gain) {
    return {output_width, input_width + 1, gain * std::sqrt(2.0F / static_cast<float>(input_width))};
}

std::vector<Tensor> assign_offsets(std::vector<Tensor> tensors) {
    int offset = 0;
    for (Tensor& tensor : tensors) {
        tensor.offset = offset;
        offset += tensor.row_count * tensor.column_count;
    }
    return tensors;
}

std::vector<Tensor> make_feature_tensors() {
    using Layout = FeatureLayout;
    std::vector<Tensor> tensors(Layout::tensor_count);
    tensors[Layout::position_embeddings] = {Layout::kInputWidth, count_features().position, 0.05F};
    tensors[Layout::input_layer] = make_dense_layer(Layout::kTrunkWidth, Layout::kInputWidth, 0.7F);
    tensors[Layout::residual_hidden_layer] =
        make_dense_layer(Layout::kResidualWidth, Layout::kTrunkWidth, 0.7F);
    tensors[Layout::residual_output_layer] =
        make_dense_layer(Layout::kTrunkWidth, Layout::kResidualWidth, 0.3F);
    tensors[Layout::context_layer] =
        make_dense_layer(Layout::kMoveWidth + Layout::kMoveHiddenWidth, Layout::kTrunkWidth, 0.3F);
    tensors[Layout::move_embeddings] = {Layout::kMoveWidth, count_features().move, 0.02F};
    tensors[Layout::move_layer] = make_dense_layer(Layout::kMoveHiddenWidth, Layout::kMoveWidth, 1.0F);
    tensors[Layout::square_pair_outputs] = {Layout::kTrunkWidth, kSquarePairCount, 0.01F};
    tensors[Layout::piece_origin_outputs] = {Layout::kTrunkWidth, kPieceSquareCount, 0.01F};
    tensors[Layout::piece_destination_outputs] = {Layout::kTrunkWidth, kPieceSquareCount, 0.01F};
    return assign_offsets(std::move(tensors));
}

std::vector<Tensor> make_original_tensors() {
    using Layout = OriginalLayout;
    std::vector<Tensor> tensors(Layout::tensor_count);
    tensors[Layout::hidden_layers] = {Layout::kHiddenWidth, kSquarePairCount * (64 + 1), 0.1F};
    tensors[Layout::output_layers] = {Layout::kHiddenWidth + 1, kSquarePairCount, 0.1F};
    tensors[Layout::promotion_biases] = {1, kPromotionCount, 0};
    return assign_offsets(std::move(tensors));
}

}  // namespace

std::span<const Tensor> get_tensors(Design design) {
    static const std::array tensors_by_design = {make_feature_tensors(), make_original_tensors()};
    return tensors_by_design[book::index(design)];
}

std::size_t count_parameters(Design design) {
    const Tensor& last = get_tensors(design).back();
    const int count = last.offset + last.row_count * last.column_count;
    return static_cast<std::size_t>(count);
}

ParameterVector make_initial_parameters(Design design, std::uint64_t seed) {
    std::mt19937_64 rng(seed);
    std::uniform_real_distribution<float> distribution(-std::sqrt(3.0F), std::sqrt(3.0F));
    ParameterVector parameters;
    parameters.reserve(count_parameters(design));
    for (const Tensor& tensor : get_tensors(design)) {
        for (int i = 0; i < tensor.row_count * tensor.column_count; ++i)
            parameters.push_back(tensor.initial_deviation * distribution(rng));
    }
    return parameters;
}

const Kernels& select_kernels() noexcept {
#ifdef BOOKCTL_AVX2_KERNELS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return avx2::kKernels;
#endif
    return portable::kKernels;
}

std::vector<float> run_network(std::span<const float> parameters, const Batch& batch, Gradient gradient,
                               const Kernels& kernels) {
    assert(parameters.size() == count_parameters(batch.design));
    assert(gradient.values.empty() || gradient.values.size() == parameters.size());
    std::vector<float> probabilities(batch.moves.size());
    const auto run =
        batch.design == Design::features ? kernels.run_feature_network : kernels.run_original_network;
    run({batch.get_input(), get_tensors(batch.design).data(), parameters.data(), probabilities.data(),
         gradient.values.empty() ? nullptr : gradient.values.data(), gradient.sampling_threshold});
    return probabilities;
}

}  // namespace bookctl::prediction
