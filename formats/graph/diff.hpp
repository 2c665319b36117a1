#pragma once

#include <functional>
#include <optional>

#include "book/chess/game.hpp"
#include "formats/graph/memory_limit.hpp"
#include "selection/layered_book.hpp"

namespace formats {

struct MoveDifference {
    book::Key key = 0;
    book::Move move{};
    /// The rating in each book, including learning; empty if that book lacks the move.
    std::optional<book::Rating> first{};
    std::optional<book::Rating> second{};
};

struct DifferenceCounts {
    std::uint64_t only_first_count = 0;
    std::uint64_t only_second_count = 0;
    std::uint64_t rating_difference_count = 0;

    [[nodiscard]] std::uint64_t total() const noexcept {
        return only_first_count + only_second_count + rating_difference_count;
    }
};

struct CompareOptions {
    std::size_t max_listed_count = 100;
    MemoryLimit memory{};
    /// Optional. Called once, before `on_difference`.
    std::function<void(const DifferenceCounts&)> on_counts{};
    /// Called for up to `max_listed_count` differences, in descending order of the likelihood of their lines
    /// in the union of both books. `line` is empty for an unreachable position; those come last.
    std::function<void(const MoveDifference&, std::optional<book::Game> line)> on_difference{};
};

/// Compares the moves and ratings of all positions, reachable or not, in a streaming merge by key.
DifferenceCounts compare_books(book::LayeredBook& first, book::LayeredBook& second,
                               const CompareOptions& options);

}  // namespace formats
