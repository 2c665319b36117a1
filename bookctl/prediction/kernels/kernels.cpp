#include "prediction/kernels/layers.hpp"

namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET {

const Kernels kKernels = {run_feature_network, run_original_network, apply_optimizer_step};

}
