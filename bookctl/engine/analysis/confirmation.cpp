#include "engine/analysis/confirmation.hpp"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "engine/analysis/evaluation_writer.hpp"
#include "engine/analysis/search_limits.hpp"

namespace bookctl {
namespace {

/// Returns the nodes of `suspect` whose evaluations are not from `engine` with at least `node_limit` nodes.
std::vector<book::EvaluationGraph::Index> find_shallow_nodes(const book::Minimax& minimax,
                                                             const book::SuspectMove& suspect,
                                                             const std::string& engine,
                                                             std::uint64_t node_limit) {
    std::vector nodes{suspect.node, suspect.target};
    for (const book::Move move : minimax.get_best_line(suspect.target)) {
        if (const book::EvaluationGraph::Edge* edge = minimax.find_scored_edge(nodes.back(), move))
            nodes.push_back(edge->to);
    }
    std::erase_if(nodes, [&](book::EvaluationGraph::Index index) {
        return is_evaluation_reusable(*minimax.graph().nodes()[index].evaluation, engine, node_limit);
    });
    return nodes;
}

}  // namespace

std::uint64_t compute_confirmation_nodes(std::uint64_t base_node_limit, std::uint64_t game_count) noexcept {
    constexpr std::uint64_t kNodesPerGame = 500;
    constexpr std::uint64_t kMaxGameCount = 500;
    std::uint64_t node_limit = deepen_node_limit(base_node_limit);
    while (node_limit < kNodesPerGame * std::min(game_count, kMaxGameCount))
        node_limit = deepen_node_limit(node_limit);
    return node_limit;
}

bool is_confirmed(const book::Minimax& minimax, const book::SuspectMove& suspect, const std::string& engine,
                  std::uint64_t base_node_limit) {
    return find_shallow_nodes(minimax, suspect, engine,
                              compute_confirmation_nodes(base_node_limit, suspect.game_count))
        .empty();
}

std::vector<ConfirmationSearch> plan_confirmation(const book::Minimax& minimax,
                                                  const book::BlunderRules& rules, const std::string& engine,
                                                  std::uint64_t base_node_limit,
                                                  std::uint64_t max_node_limit) {
    struct Finding {
        std::vector<book::EvaluationGraph::Index> nodes;
        std::uint64_t node_limit;
        double priority;
    };
    std::vector<Finding> findings;
    for (const book::SuspectMove& suspect : find_suspect_moves(minimax, rules)) {
        const std::uint64_t node_limit = compute_confirmation_nodes(base_node_limit, suspect.game_count);
        if (node_limit > max_node_limit) continue;
        auto nodes = find_shallow_nodes(minimax, suspect, engine, node_limit);
        if (nodes.empty()) continue;
        const double cost = static_cast<double>(node_limit) * static_cast<double>(nodes.size());
        findings.emplace_back(std::move(nodes), node_limit,
                              minimax.graph().nodes()[suspect.target].chance / cost);
    }
    std::ranges::stable_sort(findings, std::greater{}, &Finding::priority);

    std::vector<ConfirmationSearch> searches;
    std::unordered_set<book::EvaluationGraph::Index> planned_nodes;
    for (const Finding& finding : findings) {
        for (const book::EvaluationGraph::Index node : finding.nodes) {
            if (planned_nodes.insert(node).second) searches.emplace_back(node, finding.node_limit);
        }
    }
    return searches;
}

void keep_deepest_searches(std::vector<ConfirmationSearch>& searches) {
    if (searches.empty()) return;
    const std::uint64_t node_limit =
        std::ranges::max(searches, {}, &ConfirmationSearch::node_limit).node_limit;
    std::erase_if(searches, [&](const ConfirmationSearch& search) { return search.node_limit < node_limit; });
}

}  // namespace bookctl
