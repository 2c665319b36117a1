#include "formats/graph/reachability.hpp"

#include <algorithm>
#include <bit>
#include <boost/dynamic_bitset.hpp>
#include <utility>

#include "formats/graph/position_graph.hpp"

namespace formats {
namespace {

using ReachabilityMask = std::uint64_t;
/// Each of the low bits means "reachable through the queried move of that index".
constexpr std::size_t kMoveBitCount = 63;
/// Reachable without any of the queried moves.
constexpr ReachabilityMask kIndependentBit = ReachabilityMask{1} << kMoveBitCount;

/// Returns, for each node, the union of the masks of its predecessors. The roots have `kIndependentBit`. An
/// edge that leaves `source` contributes `get_move_mask(move)` instead of the mask of `source`.
template <class GetMoveMask>
RecordFile<ReachabilityMask> propagate_masks(const PositionGraph& graph, GraphNode source,
                                             GetMoveMask get_move_mask) {
    const MemoryPlan& plan = graph.table().plan();
    auto mask_file = plan.make_file<ReachabilityMask>(MemoryShare::node_values);
    for (GraphNode node = 0; node < graph.size(); ++node) mask_file.append(ReachabilityMask{0});
    RecordCache<ReachabilityMask> masks(mask_file, plan.get_bytes(MemoryShare::node_values));
    GraphReader reader(graph);
    boost::dynamic_bitset<> is_dirty(graph.size());
    const auto add = [&](GraphNode node, ReachabilityMask bits) {
        ReachabilityMask& mask = masks[node];
        if (node == source || (bits & ~mask) == 0) return;
        mask |= bits;
        is_dirty[node] = true;
    };
    for (GraphNode root = 0; root < graph.roots().size(); ++root) add(root, kIndependentBit);
    if (source != kNoGraphNode) {
        for (const GraphEdge& edge : reader.get_edges(source)) add(edge.to, get_move_mask(edge.first));
    }
    // Nearly all edges lead to a higher node number, so a few passes reach the fixed point even with cycles.
    while (is_dirty.any()) {
        for (std::size_t index = is_dirty.find_first(); index < is_dirty.size();
             index = is_dirty.find_next(index)) {
            const auto node = static_cast<GraphNode>(index);
            is_dirty[node] = false;
            reader.for_each_target(node, [&, mask = masks[node]](GraphNode target) { add(target, mask); });
        }
    }
    masks.flush();
    return mask_file;
}

}  // namespace

PositionGraph build_reachability_graph(const PositionTable& table, book::LayeredBook& layered_book,
                                       const book::Position& position) {
    std::vector<book::Position> roots = layered_book.get_roots();
    roots.push_back(position);
    return {table, std::move(roots), PositionGraph::EdgeMode::all_edges};
}

std::vector<ReachabilityCounts> count_reachable_positions(const PositionGraph& graph, book::Key key,
                                                          std::span<const book::Move> moves) {
    std::vector<ReachabilityCounts> counts(moves.size());
    for (std::size_t first = 0; first < moves.size(); first += kMoveBitCount) {
        const std::span<const book::Move> batch =
            moves.subspan(first, std::min(kMoveBitCount, moves.size() - first));
        const auto mask_file = propagate_masks(graph, graph.find_node(key), [&](book::Move move) {
            const auto found = std::ranges::find(batch, move);
            return found == batch.end() ? kIndependentBit : ReachabilityMask{1} << (found - batch.begin());
        });
        for (RecordReader masks(mask_file); !masks.empty();) {
            // Adjacent nodes have common ancestors, and so mostly equal masks.
            const ReachabilityMask mask = masks.front();
            std::uint64_t node_count = 0;
            for (; !masks.empty() && masks.front() == mask; masks.pop()) ++node_count;
            for (ReachabilityMask move_bits = mask & ~kIndependentBit; move_bits != 0;
                 move_bits &= move_bits - 1) {
                ReachabilityCounts& move_counts =
                    counts[first + static_cast<std::size_t>(std::countr_zero(move_bits))];
                move_counts.reachable_count += node_count;
                move_counts.exclusive_count += std::has_single_bit(mask) ? node_count : 0;
            }
        }
    }
    return counts;
}

std::vector<bool> find_exclusive_slots(const PositionGraph& graph, book::Key key,
                                       std::span<const book::Move> moves) {
    const auto mask_file = propagate_masks(graph, graph.find_node(key), [&](book::Move move) {
        return std::ranges::contains(moves, move) ? 1 : kIndependentBit;
    });
    auto masks = graph.table().plan().make_scan_cache(mask_file);
    std::vector<bool> is_exclusive(graph.table().size());
    graph.for_each_stored_node([&](GraphNode node, const NodeRecord& record) {
        if (masks[node] == 1) is_exclusive[record.slot] = true;
    });
    return is_exclusive;
}

}  // namespace formats
