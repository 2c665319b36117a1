#pragma once

#include <span>

#include "formats/graph/graph_records.hpp"

namespace formats {

struct GraphSearch {
    std::span<const book::Position> roots{};  ///< They must have distinct keys.
    /// From a position that has book moves, a connecting move is followed only into a slot that is set here.
    /// It is either empty or has one element per slot.
    std::vector<bool> is_slot_disconnected{};
    bool stores_cross_edges = false;
};

/// Runs a breadth-first search of `table`, within its memory plan. Each level is expanded in parallel, sorted
/// by key, joined with the table and sorted back by source node, so that the files are read in ascending
/// order. The result depends neither on the memory limit nor on the number of threads.
GraphRecords build_graph_records(const PositionTable& table, const GraphSearch& search);

}  // namespace formats
