#pragma once

#include "graph/best_first_queue.hpp"
#include "graph/traversal.hpp"

namespace book {

/// Returns the stored evaluation of `position`, if it is consistent with the legal moves.
std::optional<Evaluation> find_position_evaluation(LayeredBook& layered_book, const Position& position);

/// The positions before and after a book's playable moves, with their stored evaluations. Nodes are ordered
/// by descending probability; those reachable only through an opponent's unplayable move come last. The graph
/// is built incrementally, so that engine searches can start before it is complete.
class EvaluationGraph {
public:
    using Index = std::uint32_t;
    static constexpr Index kNone = ~Index{0};

    /// A move that `ContinuationFinder` returns.
    struct Edge {
        Move move{};
        bool playable = false;  ///< False for a connecting move.
        Index to = kNone;       ///< `kNone` until the traversal has followed this edge.
    };

    struct Node {
        Key key = 0;
        Index parent = kNone;  ///< On the node's most probable line. For a root, its index in `roots`.
        Move move{};           ///< From `parent`; null for a root.
        Color mover = Color::white;
        double chance = 0;  ///< The probability of that line; 0 if it contains an unplayable move.
        std::vector<Edge> edges{};
        std::optional<Evaluation> evaluation{};
    };

    /// Creates a graph with no nodes. `layered_book` must outlive it.
    EvaluationGraph(LayeredBook& layered_book, std::vector<Game> roots, const ResolvedSettings& selection);

    /// Adds the next position. Returns false if the graph is complete.
    bool add_next_node();
    void add_all_nodes() {
        while (add_next_node()) {
        }
    }
    /// Like `add_all_nodes`, but stops as soon as the graph has every position with a stored evaluation. An
    /// edge whose `to` is still `kNone` leads to a position without one. No node can be added afterwards.
    void add_evaluated_nodes();

    [[nodiscard]] LayeredBook& layered_book() const noexcept { return *layered_book_; }
    [[nodiscard]] std::span<const Node> nodes() const noexcept { return nodes_; }
    /// Returns the most probable line to node `index`.
    [[nodiscard]] Game get_line(Index index) const;
    /// Returns the book's entry for `move` at node `index`, playable or not.
    [[nodiscard]] std::optional<Choice> find_choice(Index index, Move move) const;
    /// Sets the evaluation of node `index` in memory only.
    void set_evaluation(Index index, Evaluation evaluation) {
        nodes_[index].evaluation = std::move(evaluation);
    }

private:
    /// A line to a position, given by its last move.
    struct Path {
        int unplayable_move_count;
        double chance;
        Index parent;
        Move move;

        /// Orders by priority: fewer unplayable moves, then higher `chance`, then lower `parent` and `move`.
        friend bool operator<(const Path& a, const Path& b) noexcept {
            return std::tuple(b.unplayable_move_count, a.chance, b.parent, b.move) <
                   std::tuple(a.unplayable_move_count, b.chance, a.parent, a.move);
        }
    };

    void enqueue(const Position& position, const Path& path) { queue_.push(position.key(), path, position); }
    void add_node(const Position& position, const Path& path);
    /// Sets the target of the edge with which `path` ends, if there is one.
    void link_edge(const Path& path, Index target);

    LayeredBook* layered_book_;
    std::vector<Game> roots_;
    ContinuationFinder finder_;
    std::vector<Node> nodes_;
    BestFirstQueue<Position, Path> queue_;
};

}  // namespace book
