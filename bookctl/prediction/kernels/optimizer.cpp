// AdamW (Loshchilov and Hutter, 2019).

#include <cmath>

#include "prediction/kernels/layers.hpp"

namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET {

[[gnu::flatten]] void apply_optimizer_step(const OptimizerStep& step) {
    constexpr float kFirstDecay = 0.9F;
    constexpr float kSecondDecay = 0.995F;
    constexpr float kEpsilon = 1e-6F;
    // Keeps the moments of an unused parameter out of the slow subnormal range.
    constexpr float kGradientOffset = 1e-15F;
    // Small enough for the L1 cache.
    constexpr int kBlockSize = 512;
    using Block = Eigen::Array<float, Eigen::Dynamic, 1, Eigen::ColMajor, kBlockSize>;

    const float step_size = step.learning_rate / (1 - std::pow(kFirstDecay, step.step_number));
    const float second_correction = 1 / (1 - std::pow(kSecondDecay, step.step_number));
    for (int offset = 0; offset < step.size; offset += kBlockSize) {
        const int size = step.size - offset < kBlockSize ? step.size - offset : kBlockSize;
        const auto get_block = [&](float* values) { return Eigen::ArrayXf::Map(values + offset, size); };
        Block gradient = Block::Constant(size, kGradientOffset);
        for (int i = 0; i < step.gradient_count; ++i) {
            gradient += step.gradient_scale * get_block(step.gradients[i]);
            get_block(step.gradients[i]).setZero();
        }
        auto first = get_block(step.first_moments);
        auto second = get_block(step.second_moments);
        auto parameters = get_block(step.parameters);
        first = kFirstDecay * first + (1 - kFirstDecay) * gradient;
        second = kSecondDecay * second + (1 - kSecondDecay) * gradient.square();
        // Eigen computes square roots differently in its scalar and vector code. An aligned temporary makes
        // the choice independent of the addresses, and so keeps training reproducible.
        const Block update = first / ((second_correction * second).sqrt() + kEpsilon);
        parameters = (1 - step.learning_rate * step.weight_decay) * parameters - step_size * update;
    }
}

}  // namespace bookctl::prediction::BOOKCTL_INSTRUCTION_SET
