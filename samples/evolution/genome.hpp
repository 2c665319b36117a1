#pragma once

// An individual of the evolution strategy, and the operators on it. All arithmetic is on integers, so that a
// seed gives the same result on every processor and in every order of summation.

#include <array>
#include <cstdint>
#include <string_view>

#include "../engine/weights.hpp"
#include "random.hpp"

namespace sample {

/// The fixed-point representation of 1 in a `Genome`.
inline constexpr int kFixedPointOne = 4096;

/// The groups of mutations. Each has its own step size.
inline constexpr auto kGroupNames = std::to_array<std::string_view>(
    {"material", "table shapes", "table squares", "back network", "center network", "front network"});

/// The range of a step size, which starts at `kFixedPointOne`.
inline constexpr int kMinStepSize = kFixedPointOne / 16;
inline constexpr int kMaxStepSize = kFixedPointOne * 16;

using StepSizes = std::array<int, kGroupNames.size()>;

struct Genome {
    std::array<int, kWeightCount> genes{};  ///< `Weights` in fixed point.
    StepSizes step_sizes{};
};

/// Returns generation 0, which evaluates plain material: its networks have random inputs and zero outputs.
Genome make_initial_genome(Random& random);

/// Rounds the genes of `genome`, and clamps them to `kMaxWeight`.
Weights round_to_weights(const Genome& genome);

/// Returns two offspring of `parent` with opposite mutations of each step size and each gene.
std::array<Genome, 2> make_mirrored_offspring(const Genome& parent, Random& random);

/// The weighted mean of the surviving genomes.
class Recombination {
public:
    void add_survivor(const Genome& survivor, int weight);
    [[nodiscard]] bool is_empty() const { return total_weight_ == 0; }
    /// Returns the mean, rescaled to centipawns. Requires `!is_empty()`.
    [[nodiscard]] Genome make_parent() const;

private:
    std::array<std::int64_t, kWeightCount> gene_sums_{};
    std::array<std::int64_t, kGroupNames.size()> step_size_sums_{};
    std::int64_t total_weight_ = 0;
};

}  // namespace sample
