#pragma once

// The file counts the games of positions, not of moves. If several moves lead to one position, its games are
// divided among them, so that each game counts once.

#include "formats/ctg/graph.hpp"

namespace formats::ctg {

/// Returns the edges of `graph` that have `is_transposition`, with their shares as `counts`. The shares of
/// the edges to one target sum to its counts. As far as possible, the edges from one source also sum to its
/// counts.
SortedEdges estimate_move_counts(const Graph& graph, const SortBudget& budget);

}  // namespace formats::ctg
