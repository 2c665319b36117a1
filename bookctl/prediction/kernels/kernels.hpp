#pragma once

// The dense algebra. This directory is compiled once for each instruction set, each time into its own
// namespace and with its own name for the namespace Eigen. Its interface has only plain structs and pointers,
// so that the linker cannot substitute an AVX2 copy of an inline function for the portable one.

#include "prediction/network/layout.hpp"
#include "prediction/network/network_input.hpp"

namespace bookctl::prediction {

/// A forward pass, and optionally a backward pass.
struct NetworkPass {
    NetworkInput input;
    const Tensor* tensors;
    const float* parameters;
    float* probabilities;  ///< Receives one for each move.
    float* gradient;       ///< Unless null, the gradient is added to it.
    /// The backward pass may sample the moves with a smaller probability, and weight them with this one.
    float sampling_threshold;
};

/// One step of AdamW on `size` parameters.
struct OptimizerStep {
    int size;
    float* parameters;
    float* first_moments;
    float* second_moments;
    float* const* gradients;  ///< Their sum is the gradient. They are reset to 0.
    int gradient_count;
    float gradient_scale;
    float learning_rate;
    float weight_decay;
    float step_number;  ///< From 1.
};

struct Kernels {
    void (*run_feature_network)(const NetworkPass&);
    void (*run_original_network)(const NetworkPass&);
    void (*apply_optimizer_step)(const OptimizerStep&);
};

namespace portable {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}

}  // namespace bookctl::prediction
