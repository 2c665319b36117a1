#pragma once

// Options and steps that the operations with an engine pool share.

#include <algorithm>
#include <functional>
#include <optional>
#include <thread>

#include "engine/uci/engine_pool.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

struct EngineJobOptions {
    EngineSpec engine{};
    std::size_t worker_count = std::max(1U, std::thread::hardware_concurrency());
    /// Optional. Called once, when the engines are ready. The returned callback is destroyed when the
    /// searches end, so it can own a progress bar or a signal handler for that phase.
    std::function<ProgressCallback()> make_progress_callback{};

    /// Starts `worker_count` instances of `engine`.
    [[nodiscard]] EnginePool start_pool() const;
    /// Calls `make_progress_callback`, or returns a callback that never interrupts.
    [[nodiscard]] ProgressCallback start_progress() const;
};

/// Returns `start` if it is set, otherwise the roots of `layered_book`; only those of `variant` if that is
/// set.
std::vector<book::Game> get_start_lines(book::LayeredBook& layered_book,
                                        const std::optional<book::Game>& start,
                                        std::optional<book::Variant> variant);

/// Like `get_start_lines`, and for Chess960 without a `start` also the starting positions that are no roots
/// yet.
std::vector<book::Game> get_expansion_start_lines(book::LayeredBook& layered_book,
                                                  const std::optional<book::Game>& start,
                                                  std::optional<book::Variant> variant);

/// Throws `book::Error` with the code `interrupted` if an analysis that stores its evaluations was
/// interrupted.
void throw_if_interrupted(const RunStatistics& statistics);

}  // namespace bookctl
