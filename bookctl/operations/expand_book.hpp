#pragma once

#include "engine/analysis/expansion.hpp"
#include "operations/engine_job.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

struct ExpandBookOptions {
    /// The position limit if `search_limits` limits neither positions, total nodes nor time.
    static constexpr std::uint64_t kDefaultPositionCount = 100;
    /// Replaces it for the starting positions of Chess960, so that each and its two best moves are searched.
    static constexpr std::uint64_t kDefaultChess960PositionCount = 3000;

    BookPaths book_paths{};  ///< The top layer is created if it does not exist.
    /// If not empty, expand where these games leave the book. `start` must then be unset.
    formats::InputList games{};
    formats::GameFilter filter{};       ///< For `games`. Its `variant` also selects the roots.
    std::optional<book::Game> start{};  ///< If unset, all roots of the book.
    book::Settings settings{};
    ExpansionRules rules{};
    SearchLimits search_limits{};
    EngineJobOptions job{};
    formats::DiagnosticHandler on_diagnostic{};  ///< Optional. Called for each skipped game.
    std::string command{};                       ///< The text of the log entry.
};

struct ExpandBookResult {
    Expansion expansion{};
    bool created_book = false;
};

/// Adds engine moves at the most probable leaf positions, as one undoable change. Evaluations are stored as
/// they arrive and are kept after an error or an interruption.
ExpandBookResult expand_book(const ExpandBookOptions& options);

}  // namespace bookctl
