#pragma once

#include <filesystem>

#include "engine/optimization/optimizer.hpp"
#include "engine/optimization/rating_update.hpp"
#include "operations/engine_job.hpp"
#include "operations/open_model.hpp"

namespace bookctl {

struct OptimizeBookOptions {
    /// The time limit if `search_limits` limits neither positions, total nodes nor time.
    static constexpr std::uint64_t kDefaultSeconds = 60;

    std::filesystem::path path{};
    /// The opponent's book. If unset, the opponent is modeled on the games of the book at `path`.
    std::optional<std::filesystem::path> opponent_path{};
    ModelOptions model{};               ///< Predicts the opponent's replies that the games or its book lack.
    std::optional<book::Game> start{};  ///< If unset, all roots of the book.
    /// Selects the roots; see `get_expansion_start_lines`. With `chess960`, the book is created if it does
    /// not exist.
    std::optional<book::Variant> variant{};
    OptimizationRules rules{};
    /// `nodes_per_position` applies to the first search of a position, and `position_count` counts all
    /// searches.
    SearchLimits search_limits{.nodes_per_position = 4000};
    EngineJobOptions job{};
    GainCallback on_gain{};  ///< Optional.
    std::string command{};   ///< The text of the log entry.
};

struct OptimizeBookResult {
    SearchSummary searches{};
    RatingUpdateCounts ratings{};
    ExpectedResult before{};  ///< Of the previous ratings, by the evaluations that the book has now.
    ExpectedResult after{};
};

/// Searches where it matters most, and then adds and rates moves to maximize the expected evaluation at the
/// end of the book, as one undoable change. Evaluations are stored as they arrive and are kept after an error
/// or an interruption.
OptimizeBookResult optimize_book(const OptimizeBookOptions& options);

}  // namespace bookctl
