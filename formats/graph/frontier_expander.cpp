#include "formats/graph/frontier_expander.hpp"

#include <algorithm>

namespace formats {

void FrontierExpander::load_choices(const NodeRecord& node) {
    const book::MoveEntryView entries = table_->unpack(node.entries, entry_buffer_);
    if (const book::Move only_move = book::MoveEntryEncoding::get_only_move(entries))
        return choices_.assign(1, {.move = only_move, .chance = 1});
    to_choices(entries, choices_);
    for (book::Choice& choice : choices_)
        choice.base = choice.rating = std::max(choice.base, book::Rating::from_hundredths(1));
    compute_probabilities(choices_, book::ResolvedSettings({.mode = book::Mode::polyglot}));
}

// This is the fast path of `classify_move` for all moves of a position: the filter rejects most successors
// before the legality test. A property test checks that both agree.
void FrontierExpander::add_missing_moves(const book::Position& position, const CandidateEdge& prefix,
                                         std::vector<CandidateEdge>& edges) {
    // The weights of missing moves: negligible beside book moves, typical in a position that has none.
    constexpr float kAlternativeWeight = 1e-6F;
    constexpr float kReplyWeight = 0.2F;
    const bool is_reply = prefix.first || choices_.empty();
    position.successors(successors_);
    for (const book::Successor& successor : successors_) table_->filter().prefetch(successor.key);
    for (const auto& [key, move] : successors_) {
        if (!table_->filter().may_contain(key)) [[likely]]
            continue;
        if ((!is_reply && find_move(choices_, move) != nullptr) || !position.is_legal(move)) continue;
        CandidateEdge& edge = edges.emplace_back(prefix);
        edge.key = key;
        (prefix.first ? edge.second : edge.first) = move;
        edge.likelihood *= is_reply ? kReplyWeight : kAlternativeWeight;
        edge.kind = is_reply ? CandidateEdge::Kind::reply : CandidateEdge::Kind::alternative;
    }
}

void FrontierExpander::add_replies(const book::Position& source, const CandidateEdge& book_move,
                                   std::vector<CandidateEdge>& edges) {
    add_missing_moves(source.after(book_move.first), book_move, edges);
}

void FrontierExpander::expand(GraphNode first_node, std::span<const NodeRecord> nodes,
                              std::span<const book::Position> positions, std::vector<CandidateEdge>& edges) {
    edges.clear();
    book_moves_.clear();
    for (GraphNode index = 0; index < nodes.size(); ++index) {
        const book::Position& position = positions[index];
        const CandidateEdge source{.from = first_node + index, .likelihood = nodes[index].likelihood};
        load_choices(nodes[index]);
        for (const book::Choice& choice : choices_) {
            if (!position.is_legal(choice.move)) continue;
            CandidateEdge& edge = book_moves_.emplace_back(source);
            edge.key = position.after(choice.move).key();
            edge.first = choice.move;
            edge.likelihood *= static_cast<float>(choice.chance);
            table_->filter().prefetch(edge.key);
        }
        if (choices_.empty() || includes_alternatives_) add_missing_moves(position, source, edges);
    }
    for (const CandidateEdge& edge : book_moves_) {
        if (table_->filter().may_contain(edge.key)) {
            edges.push_back(edge);
        } else {
            add_replies(positions[edge.from - first_node], edge, edges);
        }
    }
}

}  // namespace formats
