#include "formats/graph/position_graph.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "formats/graph/graph_builder.hpp"

namespace formats {
namespace {

// A depth-first traversal needs one block of each file for each level.
constexpr std::size_t kGraphCacheBytes = 512 << 10;
constexpr std::size_t kGraphBlockBytes = 2 << 10;

}  // namespace

PositionGraph::PositionGraph(const PositionTable& table, std::vector<book::Position> roots,
                             EdgeMode edge_mode)
    : table_(&table), roots_(std::move(roots)) {
    std::unordered_set<book::Key> root_keys;
    std::erase_if(roots_, [&](const book::Position& root) { return !root_keys.insert(root.key()).second; });
    GraphSearch search{.roots = roots_, .stores_cross_edges = edge_mode == EdgeMode::all_edges};
    records_ = build_graph_records(table, search);
    if (std::ranges::contains(records_->is_slot_reached, false)) {
        search.is_slot_disconnected = std::move(records_->is_slot_reached);
        search.is_slot_disconnected.flip();
    } else if (edge_mode != EdgeMode::branch) {
        return;
    }
    if (edge_mode == EdgeMode::branch) roots_.resize(1);
    search.roots = roots_;
    records_.reset();  // Frees the memory for the second search.
    records_ = build_graph_records(table, search);
}

GraphNode PositionGraph::find_node(book::Key key) const {
    const PositionTable::SlotIndex slot = PositionTable::Reader(*table_).find(key);
    if (slot == PositionTable::kInvalidSlot || !contains(slot)) return kNoGraphNode;
    auto nodes = table_->plan().make_scan_cache(records_->nodes);
    GraphNode node = 0;
    while (nodes[node].slot != slot) ++node;
    return node;
}

GraphReader::GraphReader(const PositionGraph& graph)
    : graph_(&graph),
      nodes_(graph.table().plan().make_cache(graph.records_->nodes, kGraphCacheBytes, kGraphBlockBytes)),
      edge_offsets_(graph.table().plan().make_cache(graph.records_->edge_offsets, kGraphCacheBytes / 2,
                                                    kGraphBlockBytes / 2)),
      cross_edges_(graph.table().plan().make_cache(graph.records_->cross_edges, kGraphCacheBytes / 4,
                                                   kGraphBlockBytes / 4)) {}

book::MoveEntryView GraphReader::get_entries(GraphNode node) {
    packed_entries_ = nodes_[node].entries;
    return graph_->table().unpack(packed_entries_, entry_buffer_);
}

book::Game GraphReader::get_line(GraphNode node) {
    std::vector<book::Move> reversed_moves;
    while (node >= graph_->roots().size()) {
        const NodeRecord& record = nodes_[node];
        if (record.second) reversed_moves.push_back(record.second);
        reversed_moves.push_back(record.first);
        node = record.parent;
    }
    book::Game game(graph_->roots()[node]);
    for (const book::Move move : reversed_moves | std::views::reverse) game.play(move);
    return game;
}

std::vector<GraphEdge> GraphReader::get_edges(GraphNode node) {
    std::vector<GraphEdge> edges;
    for (const GraphNode child : get_children(node)) edges.push_back(get_tree_edge(child));
    for (const std::uint32_t index : get_cross_edge_indexes(node)) edges.push_back(cross_edges_[index]);
    return edges;
}

DepthFirstIterator::DepthFirstIterator(const PositionGraph& graph) : reader_(graph) {
    for (auto root = static_cast<GraphNode>(graph.roots().size()); root-- > 0;)
        stack_.push_back({root, graph.roots()[root]});
}

std::optional<DepthFirstIterator::VisitedNode> DepthFirstIterator::next() {
    if (stack_.empty()) return std::nullopt;
    const VisitedNode visited = stack_.back();
    stack_.pop_back();
    for (const GraphNode child : reader_.get_children(visited.node) | std::views::reverse) {
        const GraphEdge edge = reader_.get_tree_edge(child);
        stack_.push_back({child, apply_edge(visited.position, edge.first, edge.second)});
    }
    return visited;
}

}  // namespace formats
