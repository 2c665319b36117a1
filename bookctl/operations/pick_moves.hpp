#pragma once

#include <functional>

#include "book/chess/game.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

struct PickOptions {
    BookPaths book_paths{};
    book::Game line{};  ///< The game so far.
    book::Settings settings{};
    std::optional<std::uint64_t> seed{};  ///< Random if unset.
    std::uint64_t count = 1;              ///< The number of continuations to sample.
    std::size_t max_plies = 1;            ///< The maximum length of each.
    /// Required. Receives each continuation, which is not empty, as moves in UCI notation.
    std::function<void(const std::string& moves)> on_pick{};
};

struct PickResult {
    bool is_out_of_book = false;  ///< No move qualifies after `PickOptions::line`.
};

/// Samples continuations of `options.line` as an engine that uses the book would.
PickResult pick_moves(const PickOptions& options);

}  // namespace bookctl
