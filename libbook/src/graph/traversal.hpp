#pragma once

// Traversals of the lines that a book plays. Their cost depends on the positions that they visit;
// formats/graph has the traversals of a whole book.

#include <functional>

#include "book/chess/game.hpp"
#include "graph/continuations.hpp"

namespace book {

/// Receives the most probable `line` to a position, its probability and the position's continuations. Returns
/// false to stop the traversal.
using LineVisitor = std::function<bool(const Game& line, double chance, std::span<const Continuation> next)>;

/// Visits each position that is reachable from `starts` once, in descending order of probability. Ties are
/// visited in the order of discovery.
void traverse_best_first(LayeredBook& layered_book, std::span<const Game> starts,
                         const ResolvedSettings& selection, const LineVisitor& visit);

struct TreeLimits {
    std::size_t max_plies = 4;
    double min_chance = 0;  ///< Lines with a lower probability are omitted.
    bool all = false;       ///< See `ContinuationFinder::get_continuations`.
    std::uint64_t max_node_count = UINT64_MAX;
};

struct TreeNode {
    std::size_t depth;  ///< 0 for a move of the first position.
    Position before;
    Continuation step;
    double chance;  ///< Of the whole line.
    /// If not empty, the line that reached the same position first; this node is then not expanded.
    std::string transposes_to;
};

/// Visits each move of the lines from `start`, in depth-first preorder. Returns false if
/// `limits.max_node_count` ended the traversal early.
bool traverse_tree(LayeredBook& layered_book, const Game& start, const ResolvedSettings& selection,
                   const TreeLimits& limits, const std::function<void(const TreeNode&)>& visit);

}  // namespace book
