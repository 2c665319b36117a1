#pragma once

// The interface between the `serve` subcommand and the web server, which do not depend on each other.

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "book/settings.hpp"
#include "operations/open_book.hpp"
#include "operations/open_model.hpp"

namespace bookctl {

inline constexpr int kDefaultPort = 8064;

struct ServeOptions {
    BookPaths book_paths{};
    book::Settings settings{};
    /// 0 selects any free port. If unset, `kDefaultPort` is used, or any free port if that is in use.
    std::optional<int> port{};
    bool read_only = false;
    bool create_if_missing = false;
    /// The book whose games give the opponent's move frequencies for the coverage gaps.
    std::optional<std::filesystem::path> reference_path{};
    ModelOptions model{};  ///< For predictions, and as the drill's opponent.
};

struct ServerInfo {
    std::string url{};                                     ///< Contains the user's secret.
    std::optional<std::filesystem::path> redirect_path{};  ///< A private HTML file that redirects to `url`.
    std::vector<std::string> warnings{};
    bool read_only = false;  ///< Also true for a Polyglot or Arena book.
};

/// Called once, when the server is listening.
using ServerReadyCallback = std::function<void(const ServerInfo&)>;
using ServerFunction = void(const ServeOptions&, const ServerReadyCallback&);

}  // namespace bookctl
