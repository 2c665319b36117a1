#pragma once

#include <span>
#include <vector>

#include "prediction/features/batch.hpp"
#include "prediction/kernels/kernels.hpp"
#include "prediction/parameter_vector.hpp"

namespace bookctl::prediction {

/// Returns the tensors of `design`, in the order of its `TensorId`.
std::span<const Tensor> get_tensors(Design design);
std::size_t count_parameters(Design design);
ParameterVector make_initial_parameters(Design design, std::uint64_t seed);

/// Returns the fastest kernels that this processor supports.
const Kernels& select_kernels() noexcept;

struct Gradient {
    std::span<float> values{};
    float sampling_threshold = 0;  ///< See `NetworkPass`; 0 for the exact gradient.
};

/// Returns the probability of each move of `batch`. Unless `gradient` is empty, adds to it the gradient of
/// the summed cross-entropy of the played moves.
std::vector<float> run_network(std::span<const float> parameters, const Batch& batch, Gradient gradient = {},
                               const Kernels& kernels = select_kernels());

}  // namespace bookctl::prediction
