#include "operations/serve_uci.hpp"

#include <fmt/format.h>

#include "api/book_factory.hpp"
#include "engine/proxy/launcher.hpp"
#include "engine/uci/client.hpp"
#include "formats/registry.hpp"
#include "operations/open_book.hpp"
#include "operations/open_model.hpp"

namespace bookctl {
namespace {

book::LayeredBook open_proxy_book(const UciProxyOptions& options) {
    // Without a lower layer, an empty book has no move to play or learn, so a missing file is an error.
    const bool has_lower_layer = !options.lower_layer_paths.empty();
    const bool is_native = formats::find_format_by_extension(options.book) == nullptr;
    if (std::error_code error;
        has_lower_layer && !is_native && !std::filesystem::exists(options.book, error) && !error) {
        throw book::Error(
            book::ErrorCode::invalid_argument,
            fmt::format("{} does not exist, and only a native book can be created to learn over lower "
                        "layers; name it {}",
                        options.book.string(),
                        std::filesystem::path(options.book).replace_extension(".book").string()));
    }
    return book::open_layers(options.book,
                             {.under = options.lower_layer_paths, .create = has_lower_layer && is_native},
                             open_for_probing);
}

}  // namespace

void serve_uci(const UciProxyOptions& options, const GuiConnection& connection) {
    run_uci_proxy(
        options, open_proxy_book,
        [](const std::filesystem::path& path, std::optional<int> elo, const WarningCallback& on_warning) {
            return open_model({path, elo, on_warning});
        },
        connection);
}

void create_uci_launcher(const std::filesystem::path& path, const UciProxyOptions& options) {
    open_model({options.model.path});
    if (!options.book.empty()) open_proxy_book(options);
    if (!options.engine.options.empty())
        const UciClient engine(options.engine);  // Rejects an unknown option.
    write_launcher(path, options);
}

}  // namespace bookctl
