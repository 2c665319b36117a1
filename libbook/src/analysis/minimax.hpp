#pragma once

#include "analysis/evaluation_graph.hpp"
#include "book/blunders.hpp"
#include "storage/transaction.hpp"

namespace book {

/// The minimax scores of an `EvaluationGraph`. Each side may follow an edge or play the engine's best move.
/// A cycle scores as a draw.
class Minimax {
public:
    /// `graph` must be complete (see `add_all_nodes` and `add_evaluated_nodes`) and must outlive this object.
    explicit Minimax(const EvaluationGraph& graph);

    [[nodiscard]] const EvaluationGraph& graph() const noexcept { return *graph_; }
    /// Returns the scored moves of node `index`, best first; empty if the node has no evaluation.
    [[nodiscard]] std::vector<ScoredMove> get_scored_moves(EvaluationGraph::Index index) const;
    /// Returns the edge of `move` from node `index`, or null if there is none or its target has no
    /// evaluation.
    [[nodiscard]] const EvaluationGraph::Edge* find_scored_edge(EvaluationGraph::Index index,
                                                                Move move) const;
    /// Returns the principal variation from node `index`, which must have an evaluation. It ends where it
    /// leaves the graph or repeats a position.
    [[nodiscard]] std::vector<Move> get_best_line(EvaluationGraph::Index index) const;

    /// Stores the minimax score of each playable move whose target has an evaluation.
    void store_evaluations(Transaction& transaction) const;

private:
    [[nodiscard]] bool is_scored(const EvaluationGraph::Edge& edge) const noexcept;

    const EvaluationGraph* graph_;
    std::vector<int> scores_;  ///< By node, in centipawns for the side to move.
    /// By node: whether the engine's best move is a candidate with the engine's own score.
    std::vector<bool> uses_engine_move_;
};

}  // namespace book
