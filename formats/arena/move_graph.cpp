#include "formats/arena/move_graph.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "formats/export/move_weights.hpp"

namespace formats::arena {
namespace {

/// Returns the root and the nodes that have a qualifying move or lead to one, in ascending order.
std::vector<GraphNode> find_needed_nodes(const PositionGraph& graph,
                                         std::span<const book::PolyglotEntry> entries) {
    std::vector<bool> has_qualifying_move(graph.table().size());
    PositionTable::Reader slots(graph.table());
    for (const book::PolyglotEntry& entry : entries) has_qualifying_move[slots.find(entry.key)] = true;
    std::vector<bool> is_needed(graph.size());
    graph.for_each_stored_node([&](GraphNode node, const NodeRecord& record) {
        is_needed[node] = has_qualifying_move[record.slot];
    });
    GraphReader reader(graph);
    // Nodes are in breadth-first order, so only a transposition to an earlier node takes another pass.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (GraphNode node = graph.size(); node-- > 0;) {
            if (is_needed[node]) continue;
            reader.for_each_target(node, [&](GraphNode target) {
                if (is_needed[target]) is_needed[node] = has_changed = true;
            });
        }
    }
    std::vector<GraphNode> nodes{0};
    for (GraphNode node = 1; node < graph.size(); ++node) {
        if (is_needed[node]) nodes.push_back(node);
    }
    return nodes;
}

}  // namespace

MoveGraph::MoveGraph(book::LayeredBook& layered_book, const ExportOptions& options) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    std::vector<book::PolyglotEntry> entries;
    MoveWeigher weigher(options);
    for (book::LayeredCursor cursor(layered_book); cursor.next();)
        entries.append_range(weigher.compute_weights(cursor.key(), cursor.entries(), cursor.learning()));

    const PositionTable table(layered_book, options.memory);
    const PositionGraph graph(table, {book::Position()}, PositionGraph::EdgeMode::all_edges);
    const std::vector<GraphNode> needed_nodes = find_needed_nodes(graph, entries);
    arc_ranges_.resize(needed_nodes.size());
    for (DepthFirstIterator nodes(graph); const auto visited = nodes.next();) {
        if (!std::ranges::binary_search(needed_nodes, visited->node)) {
            nodes.skip_subtree(visited->node);
            continue;
        }
        add_node(nodes.reader(), *visited,
                 std::ranges::equal_range(entries, visited->position.key(), {}, &book::PolyglotEntry::key),
                 needed_nodes);
    }
    omissions_ = weigher.omissions();
    omissions_[book::index(OmissionReason::unreachable)] =
        entries.size() - static_cast<std::size_t>(std::ranges::count_if(arcs_, &Arc::weight));
}

void MoveGraph::add_node(GraphReader& graph, const DepthFirstIterator::VisitedNode& visited,
                         std::span<const book::PolyglotEntry> qualifying_entries,
                         std::span<const GraphNode> needed_nodes) {
    const auto get_index = [&](GraphNode node) {
        return static_cast<NodeIndex>(std::ranges::lower_bound(needed_nodes, node) - needed_nodes.begin());
    };
    std::vector<Arc> arcs;
    for (const book::PolyglotEntry& entry : qualifying_entries) {
        if (visited.position.is_legal(entry.move))
            arcs.push_back({.move = entry.move, .weight = entry.weight});
    }
    const auto has_same_first_move = [](const auto& a, const auto& b) { return a.first == b.first; };
    std::vector<GraphEdge> edges = graph.get_edges(visited.node);
    std::erase_if(edges,
                  [&](const GraphEdge& edge) { return !std::ranges::binary_search(needed_nodes, edge.to); });
    std::ranges::sort(edges, {}, [](const GraphEdge& edge) { return std::pair(edge.first, edge.second); });
    for (const std::span<const GraphEdge> group : edges | std::views::chunk_by(has_same_first_move)) {
        Arc* arc = book::find_move(arcs, group.front().first);
        if (arc == nullptr) arc = &arcs.emplace_back(Arc{.move = group.front().first});
        arc->target = get_index(group.front().to);
        if (!group.front().second) continue;
        // The book has no move in the position between the two moves, so `graph` has no node for it.
        std::vector<Arc> replies;
        for (const GraphEdge& edge : group)
            replies.push_back({.move = edge.second, .target = get_index(edge.to)});
        arc->target = static_cast<NodeIndex>(arc_ranges_.size());
        arc_ranges_.push_back(append_arcs(replies));
    }
    for (const book::MoveEntry& entry : graph.get_entries(visited.node)) {
        if (Arc* arc = book::find_move(arcs, entry.move)) arc->counts = entry.counts;
    }
    arc_ranges_[get_index(visited.node)] = append_arcs(arcs);
}

MoveGraph::ArcRange MoveGraph::append_arcs(std::span<const Arc> arcs) {
    const ArcRange range{static_cast<std::uint32_t>(arcs_.size()), static_cast<std::uint32_t>(arcs.size())};
    arcs_.append_range(arcs);
    return range;
}

}  // namespace formats::arena
