#pragma once

#include "formats/import/import.hpp"

namespace bookctl {

struct GatherOptions {
    std::filesystem::path path{};                      ///< The book, which is created if it does not exist.
    std::vector<std::filesystem::path> split_files{};  ///< Written with the same part count and plies.
    std::size_t part_index = 0;                        ///< From 0.
    formats::ImportOptions import{};                   ///< Its plies and filter are ignored.
    /// The books of the other parts; see `GatherResult::needs_other_parts`.
    std::vector<std::filesystem::path> other_part_paths{};
};

struct GatherResult {
    formats::ImportReport report{};
    /// Whether an unfinished game is superseded depends on the counts of the other parts. For the result of a
    /// single import, gather the part again into a new book, with `GatherOptions::other_part_paths`.
    bool needs_other_parts = false;
};

/// Imports one part of split files: the second step of a distributed import.
GatherResult gather_games(const GatherOptions& options);

}  // namespace bookctl
