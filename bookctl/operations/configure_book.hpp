#pragma once

#include <filesystem>

#include "selection/selection.hpp"

namespace bookctl {

struct ConfigureOptions {
    std::filesystem::path path{};
    /// Each is `mode=NAME` or `policy=NAME`. The name `default` removes the stored setting.
    std::vector<std::string> assignments{};
    std::string command{};  ///< The text of the log entry.
};

/// Stores default settings as one undoable change, and returns the defaults that now apply. Without
/// assignments, it only reads the book.
book::ResolvedSettings configure_book(const ConfigureOptions& options);

}  // namespace bookctl
