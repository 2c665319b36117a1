#include "formats/graph/graph_builder.hpp"

#include <optional>
#include <utility>

#include "formats/graph/bounded_pipeline.hpp"
#include "formats/graph/frontier_expander.hpp"

namespace formats {
namespace {

/// An edge whose target is in the table.
struct ResolvedEdge {
    /// The `likelihood` of an edge that is not in the spanning tree.
    static constexpr float kCrossEdge = -1;

    std::uint64_t key = 0;  ///< The source node, the first move and the second move, in that order.
    PackedEntries entries{};
    PositionTable::SlotIndex slot = 0;
    float likelihood = 0;

    static std::uint64_t make_key(const CandidateEdge& edge) noexcept {
        return std::uint64_t{edge.from} << 32 | std::uint64_t{edge.first.code()} << 16 | edge.second.code();
    }
    [[nodiscard]] GraphNode from() const noexcept { return static_cast<GraphNode>(key >> 32); }
    [[nodiscard]] book::Move first() const noexcept {
        return book::Move::from_code(static_cast<std::uint16_t>(key >> 16));
    }
    [[nodiscard]] book::Move second() const noexcept {
        return book::Move::from_code(static_cast<std::uint16_t>(key));
    }
};

/// Adds the levels of a graph to its records. The `to` of each cross edge is left as the slot of its target.
class LevelBuilder {
public:
    LevelBuilder(const PositionTable& table, const GraphSearch& search, GraphRecords& records)
        : table_(&table), plan_(&table.plan()), search_(&search), records_(&records) {}

    void build() {
        add_roots();
        while (level_end_ < get_node_count()) {
            parent_level_begin_ = std::exchange(level_begin_, std::exchange(level_end_, get_node_count()));
            expand_level();
            resolve_candidates(candidates_, resolved_edges_);
            resolve_candidates(late_candidates_, late_resolved_edges_);
            select_tree_edges();
            add_next_level();
        }
        add_edge_offsets();
    }

private:
    using CandidateSorter = ExternalSorter<CandidateEdge, ByUniformKey>;
    using EdgeSorter = ExternalSorter<ResolvedEdge, ByUniformKey>;

    struct ExpansionJob {
        GraphNode first_node = 0;
        std::vector<NodeRecord> nodes;
        std::vector<book::Position> positions;
        std::vector<CandidateEdge> edges;
    };

    struct LookupJob {
        std::vector<CandidateEdge> candidates;
        std::vector<ResolvedEdge> resolved_edges;
        std::vector<CandidateEdge> late_replies;
    };

    [[nodiscard]] GraphNode get_node_count() const noexcept {
        return static_cast<GraphNode>(records_->nodes.size());
    }

    void add_roots() {
        constexpr float kCustomRootLikelihood = 1e-4F;  // A FEN root ranks below any main line.
        PositionTable::Reader slots(*table_);
        for (const book::Position& root : search_->roots) {
            NodeRecord node{.slot = slots.find(root.key()),
                            .likelihood = root.key() == book::Position().key() ? 1 : kCustomRootLikelihood};
            if (node.slot != PositionTable::kInvalidSlot) {
                node.entries = slots.get_slot(node.slot).entries;
                records_->is_slot_reached[node.slot] = true;
            }
            records_->nodes.append(node);
        }
    }

    /// Fills `positions_` and `candidates_` for the current level.
    void expand_level() {
        constexpr GraphNode kNodesPerJob = 1024;
        std::swap(positions_, parent_positions_);
        positions_.clear();
        GraphNode next_node = level_begin_;
        run_bounded_pipeline<ExpansionJob>(
            *plan_,
            [&](ExpansionJob& job) {
                job.nodes.resize(std::min(kNodesPerJob, level_end_ - next_node));
                job.first_node =
                    std::exchange(next_node, next_node + static_cast<GraphNode>(job.nodes.size()));
                return !job.nodes.empty();
            },
            [&](ExpansionJob& job) { expand_nodes(job); },
            [&](const ExpansionJob& job) {
                positions_.append(job.positions);
                for (const CandidateEdge& edge : job.edges) candidates_.add(edge);
            });
    }

    void expand_nodes(ExpansionJob& job) const {
        records_->nodes.read(job.first_node, job.nodes);
        auto parents = plan_->make_scan_cache(parent_positions_);
        job.positions.clear();
        for (const NodeRecord& node : job.nodes) {
            job.positions.push_back(
                node.parent == kNoGraphNode
                    ? search_->roots[job.first_node + job.positions.size()]
                    : apply_edge(parents[node.parent - parent_level_begin_], node.first, node.second));
        }
        FrontierExpander(*table_, !search_->is_slot_disconnected.empty())
            .expand(job.first_node, job.nodes, job.positions, job.edges);
    }

    /// Replaces `resolved` by the edges of `candidates` that exist, in ascending order of slots, and clears
    /// `candidates`.
    void resolve_candidates(CandidateSorter& candidates, RecordFile<ResolvedEdge>& resolved) {
        constexpr std::size_t kEdgesPerJob = 2048;
        resolved.clear();
        candidates.flush();
        CandidateSorter::Reader reader(candidates);
        run_bounded_pipeline<LookupJob>(
            *plan_,
            [&](LookupJob& job) {
                for (job.candidates.clear(); !reader.empty() && job.candidates.size() < kEdgesPerJob;
                     reader.pop())
                    job.candidates.push_back(reader.front());
                return !job.candidates.empty();
            },
            [&](LookupJob& job) { look_up_candidates(job); },
            [&](const LookupJob& job) {
                resolved.append(job.resolved_edges);
                for (const CandidateEdge& reply : job.late_replies) late_candidates_.add(reply);
            });
        candidates.clear();
    }

    void look_up_candidates(LookupJob& job) const {
        constexpr std::size_t kPrefetchDistance = 12;
        constexpr float kDecayPerEdge = 0.999F;  // Of two equally likely lines, the shorter comes first.
        job.resolved_edges.clear();
        job.late_replies.clear();
        PositionTable::Reader slots(*table_);
        FrontierExpander expander(*table_, /*includes_alternatives=*/false);
        for (std::size_t index = 0; index < job.candidates.size(); ++index) {
            slots.prefetch(
                job.candidates[std::min(index + kPrefetchDistance, job.candidates.size() - 1)].key);
            const CandidateEdge& edge = job.candidates[index];
            const PositionTable::SlotIndex slot = slots.find(edge.key);
            if (slot != PositionTable::kInvalidSlot) {
                if (edge.kind == CandidateEdge::Kind::alternative && !search_->is_slot_disconnected[slot])
                    continue;
                job.resolved_edges.push_back({ResolvedEdge::make_key(edge), slots.get_slot(slot).entries,
                                              slot, edge.likelihood * kDecayPerEdge});
            } else if (edge.kind == CandidateEdge::Kind::book_move) {  // A false positive of the filter.
                book::Position source;
                positions_.read(edge.from - level_begin_, {&source, 1});
                expander.add_replies(source, edge, job.late_replies);
            }
        }
    }

    /// Fills `level_edges_`. The most likely edge into each new position becomes its edge in the tree.
    void select_tree_edges() {
        RecordReader early(resolved_edges_);
        RecordReader late(late_resolved_edges_);
        std::optional<ResolvedEdge> best;
        const auto add_best_edge = [&] {
            records_->is_slot_reached[best->slot] = true;
            level_edges_.add(*std::exchange(best, std::nullopt));
        };
        while (!early.empty() || !late.empty()) {
            auto& reader =
                late.empty() || (!early.empty() && early.front().slot <= late.front().slot) ? early : late;
            ResolvedEdge edge = reader.front();
            reader.pop();
            if (best && best->slot != edge.slot) add_best_edge();
            if (!best && !records_->is_slot_reached[edge.slot]) {
                best = edge;
                continue;
            }
            if (best && std::pair(edge.likelihood, best->key) > std::pair(best->likelihood, edge.key))
                std::swap(edge, *best);
            edge.likelihood = ResolvedEdge::kCrossEdge;
            if (search_->stores_cross_edges) level_edges_.add(edge);
        }
        if (best) add_best_edge();
    }

    void add_edge_offsets() {
        records_->edge_offsets.append(
            {get_node_count(), static_cast<std::uint32_t>(records_->cross_edges.size())});
    }

    void add_next_level() {
        level_edges_.flush();
        auto sources = plan_->make_scan_cache(records_->nodes);
        EdgeSorter::Reader edges(level_edges_);
        for (GraphNode source = level_begin_; source < level_end_; ++source) {
            add_edge_offsets();
            for (; !edges.empty() && edges.front().from() == source; edges.pop()) {
                const ResolvedEdge& edge = edges.front();
                if (edge.likelihood == ResolvedEdge::kCrossEdge) {
                    records_->cross_edges.append({edge.first(), edge.second(), edge.slot});
                } else {
                    records_->nodes.append({edge.entries, edge.slot, source, edge.first(), edge.second(),
                                            edge.likelihood,
                                            sources[source].depth + (edge.second() ? 2 : 1)});
                }
            }
        }
        level_edges_.clear();
    }

    const PositionTable* table_;
    const MemoryPlan* plan_;
    const GraphSearch* search_;
    GraphRecords* records_;
    GraphNode parent_level_begin_ = 0;
    GraphNode level_begin_ = 0;
    GraphNode level_end_ = 0;
    RecordFile<book::Position> positions_ = plan_->make_file<book::Position>(MemoryShare::level_positions);
    RecordFile<book::Position> parent_positions_ =
        plan_->make_file<book::Position>(MemoryShare::level_positions);
    CandidateSorter candidates_ = plan_->make_sorter<CandidateEdge>();
    RecordFile<ResolvedEdge> resolved_edges_ = plan_->make_file<ResolvedEdge>(MemoryShare::level_edges);
    // The replies that only the lookup of `candidates_` reveals.
    CandidateSorter late_candidates_ = plan_->make_sorter<CandidateEdge>(MemoryShare::cache);
    RecordFile<ResolvedEdge> late_resolved_edges_ = plan_->make_file<ResolvedEdge>(MemoryShare::cache);
    EdgeSorter level_edges_ = plan_->make_sorter<ResolvedEdge>();
};

/// Replaces the slot in the `to` of each cross edge by the node of that slot.
void link_cross_edges(const MemoryPlan& plan, GraphRecords& records) {
    struct IndexPair {
        std::uint32_t key = 0;
        std::uint32_t value = 0;
    };
    using PairSorter = ExternalSorter<IndexPair, ByUniformKey>;
    std::vector<bool> is_target(records.is_slot_reached.size());
    PairSorter edges_by_slot = plan.make_sorter<IndexPair>();
    std::uint32_t edge_index = 0;
    for (RecordReader edges(records.cross_edges); !edges.empty(); edges.pop()) {
        is_target[edges.front().to] = true;
        edges_by_slot.add({edges.front().to, edge_index++});
    }
    edges_by_slot.finish();

    PairSorter nodes_by_slot = plan.make_sorter<IndexPair>();
    auto nodes = plan.make_scan_cache(records.nodes);
    for (GraphNode node = 0; node < records.nodes.size(); ++node) {
        const PositionTable::SlotIndex slot = nodes[node].slot;
        if (slot != PositionTable::kInvalidSlot && is_target[slot]) nodes_by_slot.add({slot, node});
    }
    nodes_by_slot.finish();

    PairSorter nodes_by_edge = plan.make_sorter<IndexPair>();
    PairSorter::Reader targets(nodes_by_slot);
    for (PairSorter::Reader edges(edges_by_slot); !edges.empty(); edges.pop()) {
        while (targets.front().key < edges.front().key) targets.pop();
        nodes_by_edge.add({edges.front().value, targets.front().value});
    }
    nodes_by_edge.finish();

    RecordCache<GraphEdge> cross_edges(records.cross_edges, /*cache_bytes=*/16 << 10,
                                       /*block_bytes=*/8 << 10);
    for (PairSorter::Reader links(nodes_by_edge); !links.empty(); links.pop())
        cross_edges[links.front().key].to = links.front().value;
    cross_edges.flush();
}

}  // namespace

GraphRecords build_graph_records(const PositionTable& table, const GraphSearch& search) {
    const MemoryPlan& plan = table.plan();
    GraphRecords records{.nodes = plan.make_file<NodeRecord>(MemoryShare::nodes),
                         .edge_offsets = plan.make_file<EdgeOffsets>(MemoryShare::edge_offsets),
                         .cross_edges = plan.make_file<GraphEdge>(MemoryShare::cross_edges),
                         .is_slot_reached = std::vector<bool>(table.size())};
    LevelBuilder(table, search, records).build();
    if (search.stores_cross_edges) link_cross_edges(plan, records);
    return records;
}

}  // namespace formats
