#pragma once

#include "engine/proxy/uci_proxy.hpp"

namespace bookctl {

/// Runs the UCI proxy; see `run_uci_proxy`. A missing book is created if it has a lower layer.
void serve_uci(const UciProxyOptions& options, const GuiConnection& connection);

/// Checks that the book and the model of `options` can be opened, and writes a script that runs `serve_uci`.
/// See `write_launcher`.
void create_uci_launcher(const std::filesystem::path& path, const UciProxyOptions& options);

}  // namespace bookctl
