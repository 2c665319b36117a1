#pragma once

#include <cstdint>
#include <optional>
#include <ranges>

#include "book/chess/game.hpp"
#include "formats/graph/graph_records.hpp"

namespace formats {

/// The positions of a `PositionTable` that are reachable from a set of roots, within the table's memory
/// limit. Edges follow all book moves, regardless of rating. They also follow connecting moves (see
/// missing_move.hpp): always from a position without book moves, and from other positions only to a position
/// that would otherwise be unreachable. Read it with a `GraphReader`.
class PositionGraph {
public:
    enum class EdgeMode : std::uint8_t {
        spanning_tree,  ///< Stores only the last edge of each node's line.
        all_edges,
        /// Like `spanning_tree`, for the positions that the first root reaches. The other roots only decide
        /// which positions are otherwise unreachable, so that missing moves do not connect their branches.
        branch,
    };

    /// `table` must outlive the graph. Duplicate `roots` are ignored.
    PositionGraph(const PositionTable& table, std::vector<book::Position> roots, EdgeMode edge_mode);

    [[nodiscard]] const PositionTable& table() const noexcept { return *table_; }
    [[nodiscard]] GraphNode size() const noexcept { return static_cast<GraphNode>(records_->nodes.size()); }
    /// The positions of the first nodes.
    [[nodiscard]] std::span<const book::Position> roots() const noexcept { return roots_; }
    /// Precondition: `slot` is valid.
    [[nodiscard]] bool contains(PositionTable::SlotIndex slot) const {
        return records_->is_slot_reached[slot];
    }

    /// Calls `visit(node, record)` in ascending order, for each node that has book moves.
    template <class Visit>
    void for_each_stored_node(Visit visit) const {
        auto nodes = table_->plan().make_scan_cache(records_->nodes);
        for (GraphNode node = 0; node < size(); ++node) {
            if (const NodeRecord& record = nodes[node]; record.slot != PositionTable::kInvalidSlot)
                visit(node, record);
        }
    }
    /// Returns the node with the book moves of `key`, or `kNoGraphNode`. The time is linear in the result.
    [[nodiscard]] GraphNode find_node(book::Key key) const;

private:
    friend class GraphReader;

    const PositionTable* table_;
    std::vector<book::Position> roots_;
    std::optional<GraphRecords> records_;  ///< Always set after construction.
};

/// Reads a `PositionGraph`, fastest in breadth-first or depth-first order. Use one instance per thread. The
/// graph must outlive it.
class GraphReader {
public:
    explicit GraphReader(const PositionGraph& graph);

    NodeRecord get_record(GraphNode node) { return nodes_[node]; }
    /// Valid until the next call of this function.
    book::MoveEntryView get_entries(GraphNode node);
    /// Returns the line from a root to `node`.
    book::Game get_line(GraphNode node);

    /// Returns the children of `node` in the spanning tree, in ascending order of their moves.
    std::ranges::iota_view<GraphNode, GraphNode> get_children(GraphNode node) {
        const GraphNode first_child = edge_offsets_[node].first_child;
        return std::views::iota(first_child, edge_offsets_[node + 1].first_child);
    }
    /// Returns the last edge of the line of `node`, which must not be a root.
    GraphEdge get_tree_edge(GraphNode node) {
        const NodeRecord& record = nodes_[node];
        return {record.first, record.second, node};
    }
    // The next two omit the edges outside the spanning tree unless the graph has `EdgeMode::all_edges`.
    std::vector<GraphEdge> get_edges(GraphNode node);
    /// Calls `visit(target)` for each outgoing edge of `node`.
    template <class Visit>
    void for_each_target(GraphNode node, Visit visit) {
        for (const GraphNode child : get_children(node)) visit(child);
        for (const std::uint32_t index : get_cross_edge_indexes(node)) visit(cross_edges_[index].to);
    }

private:
    std::ranges::iota_view<std::uint32_t, std::uint32_t> get_cross_edge_indexes(GraphNode node) {
        const std::uint32_t first_index = edge_offsets_[node].first_cross_edge;
        return std::views::iota(first_index, edge_offsets_[node + 1].first_cross_edge);
    }

    const PositionGraph* graph_;
    RecordCache<const NodeRecord> nodes_;
    RecordCache<const EdgeOffsets> edge_offsets_;
    RecordCache<const GraphEdge> cross_edges_;
    PackedEntries packed_entries_;
    std::string entry_buffer_;
};

/// Visits each node of a graph with its position, in preorder of the spanning tree.
class DepthFirstIterator {
public:
    struct VisitedNode {
        GraphNode node = 0;
        book::Position position;
    };

    /// `graph` must outlive this object.
    explicit DepthFirstIterator(const PositionGraph& graph);
    std::optional<VisitedNode> next();
    /// Omits the descendants of `node`, which must be the last visited node.
    void skip_subtree(GraphNode node) { stack_.resize(stack_.size() - reader_.get_children(node).size()); }
    /// Has the records of the last visited node in its cache.
    [[nodiscard]] GraphReader& reader() noexcept { return reader_; }

private:
    GraphReader reader_;
    std::vector<VisitedNode> stack_;
};

}  // namespace formats
