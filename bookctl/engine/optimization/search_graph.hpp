#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "book/chess/game.hpp"
#include "engine/optimization/opponent_model.hpp"

namespace bookctl {

/// The positions that an engine has evaluated and that are connected to the roots, with the moves that either
/// side might play in them. Unlike `book::EvaluationGraph`, it does not depend on which moves qualify,
/// includes moves outside the book, and grows with each search. It is rebuilt from the stored evaluations.
class SearchGraph {
public:
    using Index = std::uint32_t;
    static constexpr Index kNone = ~Index{0};
    /// Up to this many plies from a root, every legal move has an edge if the opponent is still in book.
    static constexpr int kMaxFullWidthDepth = 5;

    struct Edge {
        book::Move move{};
        book::Key key = 0;  ///< Of the position after `move`.
        Index to = kNone;   ///< `kNone` if that position had no evaluation at the last `sort_nodes`.
        float game_count = 0;
        float reply_probability = 0;  ///< That the opponent plays `move` from its book.
        /// The engine's score of `move` from a search of the position before it.
        std::optional<int> move_score{};
        book::Rating rating{};  ///< The current rating, including learning.
        bool is_in_book = false;
        bool qualifies = false;
        /// It qualifies without its engine rating. Values depend on this and not on `qualifies`, so that
        /// rating a book again changes nothing.
        bool qualifies_without_engine = false;
        /// The move is rated manually or banned, or an annotation or learning has disqualified it.
        bool is_fixed = false;
        bool is_authored = false;   ///< The move has a manual rating or one from an annotation.
        bool closes_cycle = false;  ///< Set by `sort_nodes`.
    };

    struct Node {
        book::Position position{};
        Index parent = kNone;  ///< The node through which it was added, which has a lower index.
        book::Move move{};     ///< From `parent`; null for a root.
        int depth = 0;         ///< Plies from the root, along `parent`.
        int centipawns = 0;
        std::uint64_t search_nodes = 0;
        book::Move best_move{};
        /// Most games first. Empty at the ply limit and at the end of a game.
        std::vector<Edge> edges{};

        [[nodiscard]] double count_games() const noexcept;
    };

    /// Loads the stored evaluations of `engine`. `layered_book` must outlive the graph.
    SearchGraph(book::LayeredBook& layered_book, std::vector<book::Game> roots,
                const book::ResolvedSettings& settings, OpponentModel opponent, std::string engine,
                int max_plies);

    /// Sets the evaluation of the position after `move` at node `parent`, or of the root `position` if
    /// `parent` is `kNone`. Adds its node if necessary, and the nodes of the stored evaluations that follow
    /// it.
    void set_evaluation(const book::Position& position, Index parent, book::Move move,
                        const book::Evaluation& evaluation);
    /// Records the score of a move at node `index`, and adds its edge if necessary.
    void set_move_score(Index index, const book::Evaluation& evaluation);
    /// Links the edges to their nodes, marks one edge of each cycle, and updates `postorder`.
    void sort_nodes();

    [[nodiscard]] std::span<const book::Game> roots() const noexcept { return roots_; }
    [[nodiscard]] std::span<const Node> nodes() const noexcept { return nodes_; }
    /// Each node after the targets of its edges, except for those that close a cycle.
    [[nodiscard]] std::span<const Index> postorder() const noexcept { return postorder_; }
    /// Returns `kNone` if the position `key` has no node.
    [[nodiscard]] Index find_node(book::Key key) const;
    /// Returns a line from a root to node `index`.
    [[nodiscard]] book::Game get_line(Index index) const;

private:
    std::optional<book::Evaluation> find_stored_evaluation(const book::Position& position);
    void add_node(const book::Position& position, Index parent, book::Move move,
                  const book::Evaluation& evaluation);
    void add_edges(Index index);
    void add_stored_children(Index index);
    /// Calls `add_stored_children` for each node from `first` on, including those that it adds.
    void add_stored_descendants(Index first);

    book::LayeredBook* layered_book_;
    std::vector<book::Game> roots_;
    book::ResolvedSettings settings_;
    OpponentModel opponent_;
    std::string engine_;
    int max_plies_;
    std::vector<Node> nodes_;
    std::unordered_map<book::Key, Index> indexes_;
    std::vector<Index> postorder_;
};

}  // namespace bookctl
