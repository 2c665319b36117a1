#pragma once

// The per-user secret, which is the first path segment of every URL. A cookie would not do: browsers send it
// to every port of the host, including those of other users.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bookctl {

/// Returns the user's stored secret of 32 hexadecimal digits. Stores a new one if it is missing, malformed or
/// accessible to others. If that fails, returns a secret for this process only. Appends to `warnings`
/// whenever earlier or later bookmarks will not work.
std::string load_access_secret(std::vector<std::string>& warnings);

/// Returns the part of `path` after `/SECRET`, or nullopt if its first segment is not `secret`. The running
/// time does not depend on the content of `secret`.
std::optional<std::string_view> strip_access_secret(std::string_view path, std::string_view secret) noexcept;

/// Writes a private HTML file that redirects to `url`, and returns its path, or nullopt on failure. Passing
/// that path to a browser keeps the secret out of its command line, which all users can read.
std::optional<std::filesystem::path> write_redirect_file(const std::string& url);

}  // namespace bookctl
