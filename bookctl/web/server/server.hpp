#pragma once

#include "operations/serve_options.hpp"

namespace bookctl {

/// Serves the web UI until the process is terminated. Throws `book::Error` if a book cannot be opened or the
/// port cannot be bound.
[[noreturn]] void run_web_server(const ServeOptions& options, const ServerReadyCallback& on_ready);

}  // namespace bookctl
