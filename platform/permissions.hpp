#pragma once

#include <filesystem>

namespace platform {

/// True if `path` exists and either this user may not write it or, which also binds root, nobody may.
bool is_write_protected(const std::filesystem::path& path);

}  // namespace platform
