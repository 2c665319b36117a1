#pragma once

// The first two steps of a distributed import; slices.hpp has the others. Duplicates and all versions of a
// game fall in the same part, so the sum of the parts' counts is that of a single import.

#include "formats/import/import.hpp"
#include "formats/io/byte_sink.hpp"

namespace formats {

struct SplitOptions {
    static constexpr int kMaxParts = 4096;

    int parts = 1;
    ImportOptions import{};  ///< `memory`, `keep_duplicates` and `command` are ignored.
};

struct SplitReport {
    GameCounts games;  ///< `counted` is the number written, including duplicates.
    std::vector<std::uint64_t> games_by_part;
};

/// Expands the directories in `paths`. Throws `book::Error` if a path is missing or is an external book.
std::vector<std::filesystem::path> list_split_inputs(std::span<const std::filesystem::path> paths);

/// Parses games with the filter and diagnostics of an import, and writes the accepted ones to `out`.
SplitReport split_games(const InputList& inputs, const SplitOptions& options, ByteSink& out);
/// Calls `split_games` and replaces the file `target` atomically.
SplitReport split_files(const std::filesystem::path& target, const InputList& inputs,
                        const SplitOptions& options);

/// Imports the 0-based `part` of the split `files` in one transaction. The files must have the same part
/// count and ply limit; `options.plies`, `options.filter` and `options.store_games` are ignored. Throws
/// `book::Error` on failure, or if the part has no game.
ImportReport gather_part(book::Store& store, std::span<const std::filesystem::path> files, std::size_t part,
                         ImportOptions options = {});

}  // namespace formats
