#pragma once

// The records of a `.ctg` file as a graph in temporary files. A node is a position in normal form.

#include <optional>
#include <set>
#include <utility>

#include "formats/ctg/page.hpp"
#include "formats/ctg/symmetry.hpp"
#include "formats/io/external_sorter.hpp"

namespace formats::ctg {

/// The ordinal of a record among the valid ones of its file.
using NodeIndex = std::uint32_t;
inline constexpr NodeIndex kNoNode = ~NodeIndex{0};

struct Node {
    /// Indexed by `Symmetry`; 0 for a mirrored position if somebody can castle.
    std::array<book::Key, kSymmetryCount> keys;
    OutcomeCounts counts;  ///< For the side to move.
};

/// A legal move, with the data of the position that it leads to.
struct Edge {
    NodeIndex source;
    NodeIndex target;      ///< `kNoNode` if the file lacks the position.
    OutcomeCounts counts;  ///< For the side that moves. See `estimate_move_counts`.
    book::Move move;       ///< In the normal form of `source`.
    std::uint8_t nag;
    Recommendation recommendation;
    Symmetry symmetry;      ///< Converts the position after `move` to the normal form of `target`.
    bool is_transposition;  ///< Another edge has the same target.
};

/// A total order of edges, in which those of one source are adjacent.
struct BySource {
    std::uint64_t operator()(const auto& edge) const noexcept {
        return std::uint64_t{edge.source} << 16 | edge.move.code();
    }
};

using SortedEdges = ExternalSorter<Edge, BySource>;

struct Graph {
    RecordFile<Node> nodes;
    SortedEdges edges;
    NodeIndex start = kNoNode;  ///< The standard starting position.
    /// The en passant files on which a capture is illegal, by the node in which they occur. Unlike a record,
    /// a key distinguishes these positions.
    std::set<std::pair<NodeIndex, std::uint8_t>> illegal_en_passant_files{};
    std::uint64_t invalid_record_count = 0;  ///< Invalid or repeated positions, and illegal moves.
};

/// Joins each move with the record of the position that it leads to.
class GraphBuilder {
public:
    explicit GraphBuilder(const SortBudget& budget);

    /// Precondition: `node_count()` is less than `kNoNode`.
    void add_record(const Record& record);
    [[nodiscard]] std::uint64_t node_count() const noexcept { return graph_.nodes.size(); }
    /// Uses one bit of memory for each node. Of several records of one position, the first is kept.
    Graph finish() &&;

private:
    struct Target {
        book::Key key;
        NodeIndex node;
        OutcomeCounts counts;
        Recommendation recommendation;
    };
    struct UnresolvedEdge {
        book::Key key;  ///< Of the target.
        NodeIndex source;
        book::Move move;
        std::uint8_t nag;
        Symmetry symmetry;
        bool is_ambiguous;  ///< The move code may denote another move.
        std::optional<std::uint8_t> illegal_en_passant_file;
    };
    struct TargetOrder {
        auto operator()(const Target& target) const noexcept { return std::pair(target.key, target.node); }
    };
    struct UnresolvedEdgeOrder {
        book::Key operator()(const UnresolvedEdge& edge) const noexcept { return edge.key; }
    };
    using SortedTargets = ExternalSorter<Target, TargetOrder>;
    using UnresolvedEdges = ExternalSorter<UnresolvedEdge, UnresolvedEdgeOrder>;

    void add_edge(const book::Position& position, UnresolvedEdge edge);
    std::vector<bool> find_repeated_nodes();

    Graph graph_;
    SortedTargets targets_;
    UnresolvedEdges unresolved_edges_;
    std::vector<book::Move> record_moves_;
};

}  // namespace formats::ctg
