#include "analysis/evaluation_graph.hpp"

#include <cassert>
#include <ranges>

namespace book {
namespace {

/// Returns an upper bound of the number of positions for which `find_position_evaluation` has a result.
std::uint64_t count_evaluated_positions(LayeredBook& layered_book) {
    std::uint64_t count = 0;
    for (Store& store : layered_book.layers()) {
        for (Cursor<Table::evaluations> cursor(store); cursor.next();) {
            for (const Evaluation& evaluation : cursor.records()) count += evaluation.move ? 0U : 1U;
        }
    }
    return count;
}

}  // namespace

std::optional<Evaluation> find_position_evaluation(LayeredBook& layered_book, const Position& position) {
    std::optional<Evaluation> evaluation = layered_book.find_evaluation(position.key(), Move{});
    // After a key collision, the evaluation belongs to another position.
    if (evaluation &&
        !(evaluation->best_move ? position.is_legal(evaluation->best_move) : position.legal_moves().empty()))
        evaluation.reset();
    return evaluation;
}

EvaluationGraph::EvaluationGraph(LayeredBook& layered_book, std::vector<Game> roots,
                                 const ResolvedSettings& selection)
    : layered_book_(&layered_book), roots_(std::move(roots)), finder_(layered_book, selection) {
    for (Index root = 0; root < roots_.size(); ++root) enqueue(roots_[root].position(), {0, 1, root, {}});
}

void EvaluationGraph::link_edge(const Path& path, Index target) {
    if (Edge* edge = path.move ? find_move(nodes_[path.parent].edges, path.move) : nullptr) edge->to = target;
}

void EvaluationGraph::add_evaluated_nodes() {
    const LayeredBook::ReadScope read_scope(*layered_book_);
    std::uint64_t remaining_count = count_evaluated_positions(*layered_book_);
    while (remaining_count > 0 && add_next_node()) remaining_count -= nodes_.back().evaluation ? 1U : 0U;
    queue_.drain([&](const auto& entry, Index target) { link_edge(entry.priority, target); });
}

bool EvaluationGraph::add_next_node() {
    const auto next = queue_.pop([&](const auto& entry, Index target) { link_edge(entry.priority, target); });
    if (next) add_node(next->item, next->priority);
    return next.has_value();
}

void EvaluationGraph::add_node(const Position& position, const Path& path) {
    const LayeredBook::ReadScope read_scope(*layered_book_);
    const auto index = static_cast<Index>(nodes_.size());
    Node& node = nodes_.emplace_back(Node{position.key(), path.parent, path.move, position.side_to_move(),
                                          path.unplayable_move_count == 0 ? path.chance : 0});
    node.evaluation = find_position_evaluation(*layered_book_, position);
    for (const Continuation& continuation : finder_.get_continuations(position)) {
        node.edges.push_back({continuation.move, continuation.qualifies});
        enqueue(position.after(continuation.move),
                {path.unplayable_move_count, path.chance * continuation.chance, index, continuation.move});
    }
    std::vector<Choice> stored_moves;
    layered_book_->get_choices(node.key, stored_moves);
    remove_illegal_moves(stored_moves, position);
    for (const Choice& choice : stored_moves) {
        if (find_move(node.edges, choice.move) != nullptr) continue;
        const Position next = position.after(choice.move);
        // Game counts only decrease along a line, but an author may rate a move at any depth of an unrated
        // one.
        if (choice.source != Source::games || finder_.has_qualifying_move(next.key()))
            enqueue(next, {path.unplayable_move_count + 1, path.chance, index, choice.move});
    }
}

Game EvaluationGraph::get_line(Index index) const {
    assert(index < nodes_.size());
    std::vector<Move> moves;
    for (; nodes_[index].move; index = nodes_[index].parent) moves.push_back(nodes_[index].move);
    Game line = roots_[nodes_[index].parent];
    for (const Move move : moves | std::views::reverse) line.play(move);
    return line;
}

std::optional<Choice> EvaluationGraph::find_choice(Index index, Move move) const {
    std::vector<Choice> choices;
    layered_book_->get_choices(nodes_[index].key, choices);
    const Choice* choice = find_move(choices, move);
    return choice != nullptr ? std::optional(*choice) : std::nullopt;
}

}  // namespace book
