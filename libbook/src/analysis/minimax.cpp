#include "analysis/minimax.hpp"

#include <algorithm>

#include "editing/evaluations.hpp"

namespace book {

Minimax::Minimax(const EvaluationGraph& graph)
    : graph_(&graph), scores_(graph.nodes().size()), uses_engine_move_(graph.nodes().size()) {
    const std::span<const EvaluationGraph::Node> nodes = graph.nodes();
    const auto has_score = [&](const EvaluationGraph::Edge& edge) { return is_scored(edge); };
    const LayeredBook::ReadScope read_scope(graph.layered_book());
    for (EvaluationGraph::Index i = 0; i < nodes.size(); ++i) {
        if (!nodes[i].evaluation) continue;
        const Move best_move = nodes[i].evaluation->best_move;
        const std::optional<Choice> choice = graph.find_choice(i, best_move);
        const bool is_refuted = choice && choice->source == Source::engine && choice->base == Rating{};
        uses_engine_move_[i] = std::ranges::none_of(nodes[i].edges, has_score) ||
                               (find_scored_edge(i, best_move) == nullptr && !is_refuted);
    }
    // Fixed-point iteration. Each score starts at 0 and moves away from 0 only as far as a side can force, so
    // the loop terminates and a cycle keeps the score of a draw.
    for (bool changed = true; changed;) {
        changed = false;
        for (auto i = static_cast<EvaluationGraph::Index>(nodes.size()); i-- > 0;) {
            if (!nodes[i].evaluation) continue;
            int score = get_scored_moves(i).front().centipawns;
            // An unscored edge may achieve the engine's score, so that score is a lower bound.
            if (!std::ranges::all_of(nodes[i].edges, has_score))
                score = std::max(score, nodes[i].evaluation->centipawns);
            changed |= score != scores_[i];
            scores_[i] = score;
        }
    }
}

bool Minimax::is_scored(const EvaluationGraph::Edge& edge) const noexcept {
    return edge.to != EvaluationGraph::kNone && graph_->nodes()[edge.to].evaluation;
}

std::vector<ScoredMove> Minimax::get_scored_moves(EvaluationGraph::Index index) const {
    const EvaluationGraph::Node& node = graph_->nodes()[index];
    std::vector<ScoredMove> moves;
    if (!node.evaluation) return moves;
    for (const EvaluationGraph::Edge& edge : node.edges) {
        if (is_scored(edge)) moves.push_back({edge.move, -scores_[edge.to]});
    }
    if (uses_engine_move_[index]) moves.push_back({node.evaluation->best_move, node.evaluation->centipawns});
    std::ranges::sort(moves, std::greater{},
                      [](const ScoredMove& scored) { return std::pair(scored.centipawns, scored.move); });
    return moves;
}

const EvaluationGraph::Edge* Minimax::find_scored_edge(EvaluationGraph::Index index, Move move) const {
    const EvaluationGraph::Edge* edge = find_move(graph_->nodes()[index].edges, move);
    return edge != nullptr && is_scored(*edge) ? edge : nullptr;
}

std::vector<Move> Minimax::get_best_line(EvaluationGraph::Index index) const {
    std::vector<Move> moves;
    std::vector<EvaluationGraph::Index> visited;
    while (std::ranges::count(visited, index) == 0) {
        visited.push_back(index);
        const Move best_move = get_scored_moves(index).at(0).move;
        if (best_move) moves.push_back(best_move);
        const EvaluationGraph::Edge* edge = find_scored_edge(index, best_move);
        if (edge == nullptr) break;
        index = edge->to;
    }
    return moves;
}

void Minimax::store_evaluations(Transaction& transaction) const {
    std::vector<std::pair<Key, Evaluation>> evaluations;
    for (const EvaluationGraph::Node& node : graph_->nodes()) {
        for (const EvaluationGraph::Edge& edge : node.edges) {
            if (!edge.playable || !is_scored(edge)) continue;
            const std::optional<Evaluation>& target = graph_->nodes()[edge.to].evaluation;
            evaluations.emplace_back(node.key, Evaluation{edge.move, -scores_[edge.to], target->nodes,
                                                          target->engine, target->best_move});
        }
    }
    book::store_evaluations(transaction, evaluations);
}

}  // namespace book
