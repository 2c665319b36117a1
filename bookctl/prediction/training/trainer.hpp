#pragma once

#include <functional>

#include "prediction/model_file.hpp"
#include "prediction/training/game_set.hpp"

namespace bookctl::prediction {

/// The quality of the predictions for some positions.
struct Accuracy {
    double loss = 0;  ///< The mean cross-entropy of the played move, in nats.
    double top_1 = 0;
    double top_3 = 0;
};

struct TrainingSettings {
    Design design = Design::features;
    std::uint64_t seed = 0;
    /// The training ends at the first limit. The default of `max_position_count` is `kDefaultEpochCount`
    /// epochs.
    std::optional<std::uint64_t> max_position_count{};
    std::optional<std::uint64_t> max_seconds{};
};

/// More epochs overfit.
inline constexpr int kDefaultEpochCount = 4;

struct TrainingReport {
    std::uint64_t position_count = 0;
    double seconds = 0;
    double progress = 0;  ///< From 0 to 1, which ends the training.
    std::size_t validation_game_count = 0;
    Accuracy validation{};  ///< At the last checkpoint, or at the end.
};

struct TrainingOptions {
    int thread_count = 0;  ///< 0 for all cores.
    int checkpoint_seconds = 60;
    /// Called after each step. Returns false to stop after a checkpoint.
    std::function<bool(const TrainingReport&)> on_step{};
    /// Called at each interval of `checkpoint_seconds` and when `on_step` stops the training.
    std::function<void(const Model&, const TrainingState&, const TrainingReport&)> on_checkpoint{};
};

/// Trains `file.model` on `games`. It continues from `file.training_state` if that is set, and otherwise
/// starts with `settings`. The result depends only on the games, the settings, the thread count and the
/// instruction set, unless a time limit applies. Throws `book::Error` if the state belongs to other games.
TrainingReport train_network(const GameSet& games, const TrainingSettings& settings,
                             const TrainingOptions& options, ModelFile& file);

}  // namespace bookctl::prediction
