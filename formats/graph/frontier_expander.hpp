#pragma once

#include "formats/graph/graph_records.hpp"

namespace formats {

/// An edge whose target has passed the table's filter, but has not been looked up.
struct CandidateEdge {
    /// A `reply` is a missing move in a position without book moves, an `alternative` in one with them.
    enum class Kind : std::uint8_t { book_move, reply, alternative };

    book::Key key = 0;  ///< Of the target.
    GraphNode from = 0;
    book::Move first{};
    book::Move second{};   ///< A connecting move after `first`, or null.
    float likelihood = 0;  ///< That of `from`, multiplied by the weight of the edge.
    Kind kind = Kind::book_move;
};

/// Generates the edges that may leave the nodes of a `PositionGraph`. Use one instance per thread.
class FrontierExpander {
public:
    /// `table` must outlive this object.
    FrontierExpander(const PositionTable& table, bool includes_alternatives)
        : table_(&table), includes_alternatives_(includes_alternatives) {}

    /// Replaces `edges` by the candidates of `nodes`, which are numbered from `first_node` and have
    /// `positions`.
    void expand(GraphNode first_node, std::span<const NodeRecord> nodes,
                std::span<const book::Position> positions, std::vector<CandidateEdge>& edges);
    /// Appends the connecting moves after `book_move`, which leads from `source` to a position without book
    /// moves.
    void add_replies(const book::Position& source, const CandidateEdge& book_move,
                     std::vector<CandidateEdge>& edges);

private:
    /// Sets `choices_` to the book moves of `node`, with their weights as `chance`.
    void load_choices(const NodeRecord& node);
    /// Appends `prefix` once for each missing move of `position`.
    void add_missing_moves(const book::Position& position, const CandidateEdge& prefix,
                           std::vector<CandidateEdge>& edges);

    const PositionTable* table_;
    bool includes_alternatives_;
    std::vector<CandidateEdge> book_moves_;
    std::vector<book::Choice> choices_;
    std::vector<book::Successor> successors_;
    std::string entry_buffer_;
};

}  // namespace formats
