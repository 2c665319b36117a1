#pragma once

// The evolution strategy: one generation of mutation, self-play, selection and recombination.

#include <array>
#include <book/book.hpp>
#include <string_view>
#include <vector>

#include "genome.hpp"

namespace sample {

/// Everything that determines the result of a run, apart from the number of generations.
struct EvolutionSettings {
    int seed = 1;
    int population = 800;    ///< The number of offspring in generation 1, rounded down to pairs.
    int growth = 12;         ///< The number of offspring that each generation adds.
    int nodes = 400;         ///< For each move.
    int plot_interval = 10;  ///< The number of generations between progress measurements.
    int openings_checksum = 0;
};

/// A setting's command-line flag and range.
struct SettingField {
    std::string_view flag;
    int EvolutionSettings::* member;
    int min;
    int max;
};

inline constexpr auto kSettingFields = std::to_array<SettingField>({
    {"--seed", &EvolutionSettings::seed, 0, 1'000'000'000},
    {"--population", &EvolutionSettings::population, 2, 1'000'000},
    {"--growth", &EvolutionSettings::growth, 0, 1000},
    {"--nodes", &EvolutionSettings::nodes, 1, 1'000'000'000},
    {"--plot-interval", &EvolutionSettings::plot_interval, 1, 1'000'000},
});
inline constexpr int kMaxGenerationCount = 1'000'000;

/// Replaces the infinite estimate of a match in which one side scored every point.
inline constexpr int kMaxPlottedElo = 1200;

/// The evaluators against which progress is measured. `material` is generation 0.
inline constexpr auto kReferenceNames = std::to_array<std::string_view>({"material", "hand-written"});

struct ProgressPoint {
    int generation = 0;
    std::array<int, kReferenceNames.size()> elo{};
    StepSizes step_sizes{};
};

struct Evolution {
    EvolutionSettings settings{};
    int generation = 0;
    Genome parent{};  ///< The recombined survivors of `generation`.
    std::vector<ProgressPoint> progress{};
};

/// Returns generation 0.
Evolution start_evolution(const EvolutionSettings& settings);

/// Advances `evolution` by one generation. The result does not depend on `thread_count`.
void run_generation(Evolution& evolution, const std::vector<book::Position>& openings, int thread_count);

/// Plays the parent against each reference evaluator. The games have no effect on selection.
ProgressPoint measure_progress(const Evolution& evolution, const std::vector<book::Position>& openings,
                               int thread_count);

}  // namespace sample
