#pragma once

// The stored form of a `PositionGraph`.

#include <vector>

#include "formats/graph/position_table.hpp"

namespace formats {

/// Nodes are numbered level by level, beginning with the roots. Within a level they are in the order of their
/// parents, so a depth-first traversal reads each level sequentially.
using GraphNode = std::uint32_t;
inline constexpr GraphNode kNoGraphNode = ~GraphNode{0};

/// One move, or a book move to a position without book moves followed by the connecting move `second`.
struct GraphEdge {
    book::Move first{};
    book::Move second{};
    GraphNode to = 0;
};

/// A node and the last edge of its line: the most likely of the lines with the fewest edges.
struct NodeRecord {
    PackedEntries entries{};
    /// `PositionTable::kInvalidSlot` for a root in which the book has no move.
    PositionTable::SlotIndex slot = PositionTable::kInvalidSlot;
    GraphNode parent = kNoGraphNode;
    book::Move first{};
    book::Move second{};
    /// A sort key that approximates the probability of the line, with a nonzero weight for each move.
    float likelihood = 0;
    int depth = 0;  ///< The length of the line, in plies.
};

/// Where the outgoing edges of a node begin. They end where those of the next node begin.
struct EdgeOffsets {
    GraphNode first_child = 0;
    std::uint32_t first_cross_edge = 0;
};

struct GraphRecords {
    RecordFile<NodeRecord> nodes;
    RecordFile<EdgeOffsets> edge_offsets;  ///< One for each node, and a sentinel.
    RecordFile<GraphEdge> cross_edges;     ///< The edges outside the spanning tree, if they are stored.
    std::vector<bool> is_slot_reached;
};

/// Plays `first` and, if it is not null, `second`.
inline book::Position apply_edge(book::Position position, book::Move first, book::Move second) noexcept {
    position.play(first);
    if (second) position.play(second);
    return position;
}

}  // namespace formats
