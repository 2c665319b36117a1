#pragma once

#include <functional>

#include "formats/graph/diff.hpp"

namespace bookctl {

struct DifferenceDetails {
    formats::MoveDifference difference;
    std::optional<book::Game> line;              ///< Unset if the position is unreachable in both books.
    std::optional<book::OpeningName> opening{};  ///< From the first book that names `line`.
};

struct DiffOptions {
    std::size_t max_listed_count = 100;
    /// Required. Called for up to `max_listed_count` differences, by descending probability.
    std::function<void(const DifferenceDetails&)> on_difference{};
    std::function<void(const formats::DifferenceCounts&)> on_counts{};  ///< Called before `on_difference`.
    std::size_t memory = formats::kDefaultMemoryBytes;                  ///< The memory limit in bytes.
};

struct DiffResult {
    formats::DifferenceCounts counts{};
    std::uint64_t listed_count = 0;
};

/// Compares the moves and ratings of two books.
DiffResult diff_books(book::LayeredBook& first, book::LayeredBook& second, const DiffOptions& options);

}  // namespace bookctl
