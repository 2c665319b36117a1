#pragma once

#include "engine/proxy/proxy_book.hpp"
#include "engine/proxy/proxy_model.hpp"

namespace bookctl {

struct GuiConnection {
    int input_descriptor = -1;
    /// The caller should ignore SIGPIPE, so that a GUI that exits does not terminate the process.
    int output_descriptor = -1;
    /// Optional. Called when the session ends, before waiting for the engine to exit and for games to be
    /// stored.
    std::function<void()> on_shutdown{};
};

/// Acts as a UCI engine on `connection`, until `quit` or the end of the input. Plays book moves while there
/// are any, then those of any model, and forwards everything else to and from the real engine. Without an
/// engine, the model plays whole games. Throws `EngineError` if the engine fails, and `book::Error` if the
/// model cannot be loaded. On return or throw, the engine has exited and all learned games are stored.
void run_uci_proxy(UciProxyOptions options, BookOpener book_opener, ModelOpener model_opener,
                   const GuiConnection& connection);

}  // namespace bookctl
