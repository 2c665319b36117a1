#pragma once

// Which positions depend on a move.

#include <span>
#include <vector>

#include "selection/layered_book.hpp"

namespace formats {

class PositionGraph;
class PositionTable;

/// Counts of positions in which the book has a move.
struct ReachabilityCounts {
    /// Reachable after the move, by any transposition, without returning to the position of the move.
    std::uint64_t reachable_count = 0;
    /// The subset that no line from a root reaches without the move.
    std::uint64_t exclusive_count = 0;
};

/// Returns a graph with all edges whose roots are those of `layered_book` and `position`.
PositionGraph build_reachability_graph(const PositionTable& table, book::LayeredBook& layered_book,
                                       const book::Position& position);

// In the next two, `graph` must have `EdgeMode::all_edges` and reach the position `key`.

/// Returns the counts for each of `moves` of the position `key`, in the same order.
std::vector<ReachabilityCounts> count_reachable_positions(const PositionGraph& graph, book::Key key,
                                                          std::span<const book::Move> moves);

/// Returns, for each slot of the graph's table, whether it is reachable only through `moves` of `key`.
std::vector<bool> find_exclusive_slots(const PositionGraph& graph, book::Key key,
                                       std::span<const book::Move> moves);

}  // namespace formats
