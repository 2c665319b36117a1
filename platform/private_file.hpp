#pragma once

// Small files that only the current user may access.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace platform {

/// Returns `$XDG_STATE_HOME`, or `$HOME/.local/state`. Throws `std::system_error` if neither variable is an
/// absolute path.
std::filesystem::path get_state_directory();

/// Returns the first 4 KB of `path`, or nullopt unless it is a regular file that the current user owns and
/// that grants no permission to anyone else.
std::optional<std::string> read_private_file(const std::filesystem::path& path);

enum class IfExists : bool { keep, replace };

/// Atomically creates `path` with mode 0600 and the content `text`, and any missing parent directory with
/// mode 0700. Throws `std::system_error` on failure.
void write_private_file(const std::filesystem::path& path, std::string_view text, IfExists if_exists);

}  // namespace platform
