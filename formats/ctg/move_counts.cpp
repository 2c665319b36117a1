// Iterative proportional fitting, separately for each outcome: the shares are scaled alternately to the games
// that their source has left for them, and to the games of their target.

#include "formats/ctg/move_counts.hpp"

#include <utility>

namespace formats::ctg {
namespace {

constexpr int kIterationCount = 8;
constexpr std::size_t kOutcomeCount = std::tuple_size_v<OutcomeCounts>;
/// Keeps each share positive, so that a target whose sources have no games left is divided evenly.
constexpr double kMinShare = 1e-6;

struct SharedEdge : Edge {
    /// The games of the source, less those of its edges that are no transpositions.
    OutcomeCounts available_counts;
    std::array<float, kOutcomeCount> shares;
};

/// A total order, so that sums of shares do not depend on the memory limit.
struct ByTarget {
    auto operator()(const Edge& edge) const noexcept { return std::pair(edge.target, BySource()(edge)); }
};

using EdgesBySource = ExternalSorter<SharedEdge, BySource>;
using EdgesByTarget = ExternalSorter<SharedEdge, ByTarget>;

/// Scales the shares of `group` so that they sum to `totals`.
void scale_shares(std::span<SharedEdge> group, OutcomeCounts totals) noexcept {
    for (std::size_t outcome = 0; outcome < kOutcomeCount; ++outcome) {
        double sum = 0;
        for (const SharedEdge& edge : group) sum += edge.shares[outcome];
        for (SharedEdge& edge : group)
            edge.shares[outcome] =
                static_cast<float>(edge.shares[outcome] / sum * totals[outcome] + kMinShare);
    }
}

/// Replaces the counts of the edges to one target by their shares, with the largest remainders rounded up.
void round_shares(std::span<SharedEdge> group) noexcept {
    for (std::size_t outcome = 0; outcome < kOutcomeCount; ++outcome) {
        std::uint32_t remaining_count = group.front().counts[outcome];
        for (SharedEdge& edge : group) {
            edge.counts[outcome] =
                std::min(remaining_count, static_cast<std::uint32_t>(edge.shares[outcome]));
            remaining_count -= edge.counts[outcome];
        }
        const auto get_remainder = [&](const SharedEdge& edge) {
            return double{edge.shares[outcome]} - edge.counts[outcome];
        };
        for (; remaining_count > 0; --remaining_count)
            ++std::ranges::max_element(group, {}, get_remainder)->counts[outcome];
    }
}

EdgesByTarget collect_shared_edges(const Graph& graph, const SortBudget& budget) {
    EdgesByTarget shared_edges(budget);
    SortedEdges::Reader edges(graph.edges);
    std::vector<Edge> group;
    std::vector<SharedEdge> shared_group;
    NodeIndex source = 0;
    for (RecordReader nodes(graph.nodes); !nodes.empty(); nodes.pop(), ++source) {
        edges.take_group(&Edge::source, source, group);
        OutcomeCounts available_counts = nodes.front().counts;
        for (const Edge& edge : group) {
            for (std::size_t outcome = 0; outcome < kOutcomeCount && !edge.is_transposition; ++outcome)
                available_counts[outcome] -= std::min(available_counts[outcome], edge.counts[outcome]);
        }
        shared_group.clear();
        for (const Edge& edge : group) {
            if (edge.is_transposition) shared_group.push_back({edge, available_counts, {1, 1, 1, 1}});
        }
        scale_shares(shared_group, available_counts);
        for (const SharedEdge& edge : shared_group) shared_edges.add(edge);
    }
    shared_edges.finish();
    return shared_edges;
}

/// Calls `adjust(group)` for the edges of `input` with equal `node`, and sorts them for the next step.
template <class Output, class Input, class Adjust>
Output adjust_groups(const Input& input, NodeIndex SharedEdge::* node, const SortBudget& budget,
                     Adjust adjust) {
    Output output(budget);
    std::vector<SharedEdge> group;
    for (typename Input::Reader edges(input); edges.take_next_group(node, group);) {
        adjust(group);
        for (const SharedEdge& edge : group) output.add(edge);
    }
    output.finish();
    return output;
}

}  // namespace

SortedEdges estimate_move_counts(const Graph& graph, const SortBudget& budget) {
    const auto fit_target = [](std::span<SharedEdge> group) { scale_shares(group, group.front().counts); };
    const auto fit_source = [](std::span<SharedEdge> group) {
        scale_shares(group, group.front().available_counts);
    };
    EdgesByTarget by_target = collect_shared_edges(graph, budget);
    for (int iteration = 1; iteration < kIterationCount; ++iteration) {
        const auto by_source = adjust_groups<EdgesBySource>(by_target, &Edge::target, budget, fit_target);
        by_target = adjust_groups<EdgesByTarget>(by_source, &Edge::source, budget, fit_source);
    }
    return adjust_groups<SortedEdges>(by_target, &Edge::target, budget, [&](std::span<SharedEdge> group) {
        fit_target(group);
        round_shares(group);
    });
}

}  // namespace formats::ctg
