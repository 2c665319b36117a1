#pragma once

#include <filesystem>
#include <string>

namespace platform {

/// Returns an opaque string that changes when the file at `path` is modified or replaced, even by a file with
/// the same modification time. It is empty if there is no such file.
std::string get_file_version(const std::filesystem::path& path);

}  // namespace platform
