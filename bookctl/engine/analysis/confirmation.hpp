#pragma once

// Decides which deeper searches a finding needs before it may change a rating: those of the position before
// the move and of each position in its refutation, where a short search may have missed a defence. The rule
// depends only on stored evaluations, so it holds across resumed runs and for imported evaluations.

#include "analysis/blunders.hpp"

namespace bookctl {

/// Returns the node limit that confirms a finding for a move with `game_count` games, in a check at
/// `base_node_limit` nodes per position.
std::uint64_t compute_confirmation_nodes(std::uint64_t base_node_limit, std::uint64_t game_count) noexcept;

/// Whether `engine` has searched the positions of `suspect` with at least `compute_confirmation_nodes`.
bool is_confirmed(const book::Minimax& minimax, const book::SuspectMove& suspect, const std::string& engine,
                  std::uint64_t base_node_limit);

struct ConfirmationSearch {
    book::EvaluationGraph::Index node = 0;
    std::uint64_t node_limit = 0;
};

/// Returns the missing searches of up to `max_node_limit` nodes, at most one for each position. Findings are
/// ordered by descending probability per searched node. The results can produce other findings, so call it
/// again until it returns none.
std::vector<ConfirmationSearch> plan_confirmation(const book::Minimax& minimax,
                                                  const book::BlunderRules& rules, const std::string& engine,
                                                  std::uint64_t base_node_limit,
                                                  std::uint64_t max_node_limit);

/// Keeps only the `searches` with the highest node limit. If the budget does not bound the confirmation, they
/// come first, because they also serve the findings that need fewer nodes.
void keep_deepest_searches(std::vector<ConfirmationSearch>& searches);

}  // namespace bookctl
