#pragma once

// Model files and checkpoints; docs/file-format.md specifies them.

#include "prediction/model.hpp"
#include "prediction/training/training_state.hpp"

namespace bookctl::prediction {

inline constexpr std::uint32_t kModelFormatVersion = 1;

struct ModelFile {
    Model model{};
    std::optional<TrainingState> training_state{};  ///< Set in a checkpoint.
};

/// Throws `book::Error` if the file is missing, corrupt, of a newer version or not a model.
ModelFile read_model_file(const std::filesystem::path& path);
/// Replaces the file atomically. `training_state` is null except for a checkpoint.
void write_model_file(const std::filesystem::path& path, const Model& model,
                      const TrainingState* training_state = nullptr);

}  // namespace bookctl::prediction
