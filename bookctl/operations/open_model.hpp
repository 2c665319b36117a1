#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "engine/move_source.hpp"

namespace bookctl {

/// Selects a move-prediction model.
struct ModelOptions {
    std::filesystem::path path{};  ///< Empty for none.
    /// The strength of both players. The default is the median of the model's training games.
    std::optional<int> elo{};
    WarningCallback on_warning{};  ///< Optional. Is told if `elo` is outside the range of the model.
};

/// Returns a thread-safe source of the model's predictions for all legal moves, or null if `options.path` is
/// empty. Throws `book::Error` if the file is missing, corrupt or not a model.
std::unique_ptr<const MoveSource> open_model(const ModelOptions& options);

}  // namespace bookctl
