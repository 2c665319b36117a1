#pragma once

#include "prediction/training/trainer.hpp"

namespace bookctl {

struct TrainModelOptions {
    std::filesystem::path path{};
    formats::InputList inputs{};
    /// See `prediction::read_game_set`. Its `threads` also applies to the training.
    formats::ImportOptions reading{.plies = book::ImportedGame::kMaxPlies};
    prediction::TrainingSettings settings{};  ///< With `resume`, defaults or those of the checkpoint.
    int checkpoint_seconds = 60;
    bool resume = false;
    bool force = false;  ///< Replaces an existing file and its checkpoint.
    /// Optional. Called after each step; returns false to stop after a checkpoint.
    std::function<bool(const prediction::TrainingReport&)> on_step{};
    std::function<void(const prediction::TrainingReport&)> on_checkpoint{};  ///< Optional.
};

struct TrainModelResult {
    formats::GameCounts games;
    prediction::TrainingReport report;
    prediction::EloRange elo_range;
    std::size_t parameter_count = 0;

    /// Otherwise the training was stopped, and only the checkpoint was written.
    [[nodiscard]] bool is_complete() const noexcept { return report.progress >= 1; }
};

std::filesystem::path get_checkpoint_path(const std::filesystem::path& model_path);

/// Trains a network, writes it to `options.path` and removes its checkpoint. Throws `book::Error`.
TrainModelResult train_model(const TrainModelOptions& options);

}  // namespace bookctl
