#pragma once

#include "engine/proxy/proxy_options.hpp"

namespace bookctl {

/// Writes a script that runs the proxy with `options` in the current directory, for a GUI that cannot pass
/// arguments. Throws `book::Error` if `path` exists and is not a launcher.
void write_launcher(const std::filesystem::path& path, const UciProxyOptions& options);

}  // namespace bookctl
