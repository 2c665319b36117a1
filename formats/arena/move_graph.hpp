#pragma once

#include <span>
#include <vector>

#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "formats/graph/position_graph.hpp"
#include "storage/polyglot_entry.hpp"

namespace formats::arena {

/// The moves that an Arena book needs: the qualifying moves, and the others that lead to one from the
/// standard starting position. The file is a tree of its paths.
class MoveGraph {
public:
    using NodeIndex = std::uint32_t;
    static constexpr NodeIndex kNoNode = ~NodeIndex{0};

    struct Arc {
        book::Move move{};
        std::uint16_t weight = 0;  ///< 0 unless the move qualifies.
        NodeIndex target = kNoNode;
        book::Counts counts{};
    };

    MoveGraph(book::LayeredBook& layered_book, const ExportOptions& options);

    /// Node 0 is the starting position.
    [[nodiscard]] std::size_t node_count() const noexcept { return arc_ranges_.size(); }
    [[nodiscard]] std::size_t arc_count() const noexcept { return arcs_.size(); }
    /// Sorted by descending weight.
    [[nodiscard]] std::span<const Arc> get_arcs(NodeIndex node) const noexcept {
        return std::span(arcs_).subspan(arc_ranges_[node].offset, arc_ranges_[node].count);
    }
    /// The moves of the book that do not qualify or are unreachable.
    [[nodiscard]] const OmissionCounts& omissions() const noexcept { return omissions_; }

private:
    struct ArcRange {
        std::uint32_t offset = 0;
        std::uint32_t count = 0;
    };

    /// `needed_nodes` has the node of each `NodeIndex`, in ascending order.
    void add_node(GraphReader& graph, const DepthFirstIterator::VisitedNode& visited,
                  std::span<const book::PolyglotEntry> qualifying_entries,
                  std::span<const GraphNode> needed_nodes);
    ArcRange append_arcs(std::span<const Arc> arcs);

    std::vector<Arc> arcs_;
    std::vector<ArcRange> arc_ranges_;
    OmissionCounts omissions_{};
};

}  // namespace formats::arena
