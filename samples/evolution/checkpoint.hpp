#pragma once

// The files of a run.

#include <filesystem>
#include <string_view>

#include "evolution.hpp"

namespace sample {

/// Returns the CRC-32 of `bytes`, reduced to a non-negative `int`.
int compute_checksum(std::string_view bytes);

/// Throws `book::Error` if the file at `path` is missing, corrupt or of another version.
Evolution read_checkpoint(const std::filesystem::path& path);

/// Returns the path of the checkpoint that `write_output_files` writes.
std::filesystem::path get_checkpoint_path(const std::filesystem::path& output_directory);

/// Replaces the checkpoint, `evolved_weights.inc` and `progress.svg`, each atomically.
void write_output_files(const Evolution& evolution, const std::filesystem::path& output_directory);

}  // namespace sample
