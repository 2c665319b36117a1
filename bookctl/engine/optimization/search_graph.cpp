#include "engine/optimization/search_graph.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/evaluation_graph.hpp"

namespace bookctl {
namespace {

SearchGraph::Edge& find_or_add_edge(SearchGraph::Node& node, book::Move move) {
    if (SearchGraph::Edge* edge = book::find_move(node.edges, move)) return *edge;
    return node.edges.emplace_back(SearchGraph::Edge{.move = move, .key = node.position.after(move).key()});
}

bool has_fixed_rating(const book::Choice& choice, const book::ResolvedSettings& settings) noexcept {
    if (choice.source == book::Source::hand || choice.base.banned()) return true;
    return choice.chance == 0 && (choice.source == book::Source::notes ||
                                  (choice.rating < choice.base && choice.base >= settings.min_rating));
}

}  // namespace

double SearchGraph::Node::count_games() const noexcept {
    return std::ranges::fold_left(edges | std::views::transform(&Edge::game_count), 0.0, std::plus{});
}

SearchGraph::SearchGraph(book::LayeredBook& layered_book, std::vector<book::Game> roots,
                         const book::ResolvedSettings& settings, OpponentModel opponent, std::string engine,
                         int max_plies)
    : layered_book_(&layered_book),
      roots_(std::move(roots)),
      settings_(settings),
      opponent_(opponent),
      engine_(std::move(engine)),
      max_plies_(max_plies) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    for (const book::Game& root : roots_) {
        const std::optional<book::Evaluation> evaluation = find_stored_evaluation(root.position());
        if (evaluation && !indexes_.contains(root.position().key()))
            add_node(root.position(), kNone, {}, *evaluation);
    }
    add_stored_descendants(0);
}

std::optional<book::Evaluation> SearchGraph::find_stored_evaluation(const book::Position& position) {
    std::optional<book::Evaluation> evaluation = find_position_evaluation(*layered_book_, position);
    return evaluation && evaluation->engine == engine_ ? evaluation : std::nullopt;
}

void SearchGraph::set_evaluation(const book::Position& position, Index parent, book::Move move,
                                 const book::Evaluation& evaluation) {
    const book::LayeredBook::ReadScope read_scope(*layered_book_);
    const auto first_new_index = static_cast<Index>(nodes_.size());
    if (const Index index = find_node(position.key()); index == kNone) {
        add_node(position, parent, move, evaluation);
    } else {
        Node& node = nodes_[index];
        node.centipawns = evaluation.centipawns;
        node.search_nodes = evaluation.nodes;
        node.best_move = evaluation.best_move;
        if (!node.edges.empty()) find_or_add_edge(node, node.best_move);
        add_stored_children(index);
    }
    add_stored_descendants(first_new_index);
}

void SearchGraph::set_move_score(Index index, const book::Evaluation& evaluation) {
    const book::LayeredBook::ReadScope read_scope(*layered_book_);
    const auto first_new_index = static_cast<Index>(nodes_.size());
    find_or_add_edge(nodes_[index], evaluation.move).move_score = evaluation.centipawns;
    add_stored_children(index);
    add_stored_descendants(first_new_index);
}

void SearchGraph::add_node(const book::Position& position, Index parent, book::Move move,
                           const book::Evaluation& evaluation) {
    const auto index = static_cast<Index>(nodes_.size());
    const bool has_edges = evaluation.best_move && position.ply() < max_plies_;
    indexes_.emplace(position.key(), index);
    nodes_.push_back({position, parent, move, parent == kNone ? 0 : nodes_[parent].depth + 1,
                      evaluation.centipawns, evaluation.nodes, evaluation.best_move});
    if (has_edges) add_edges(index);
}

void SearchGraph::add_edges(Index index) {
    Node& node = nodes_[index];
    const book::Position& position = node.position;
    for (const book::BookMove& move : layered_book_->get_moves(position, settings_)) {
        Edge& edge = find_or_add_edge(node, move.move);
        edge.game_count = static_cast<float>(move.counts.games());
        edge.rating = move.rating;
        edge.is_in_book = !is_placeholder(move.source);
        edge.qualifies = move.chance > 0;
        edge.is_fixed = has_fixed_rating(move, settings_);
    }

    std::vector<book::MoveEntry> entries = layered_book_->find_entries(position.key()).entries.to_vector();
    std::erase_if(entries, [&](const book::MoveEntry& entry) { return !position.is_legal(entry.move); });
    for (const book::MoveEntry& entry : entries) {
        find_or_add_edge(node, entry.move).is_authored =
            entry.ratings.get(book::Source::hand) > book::Rating{} ||
            entry.ratings.get(book::Source::notes) > book::Rating{};
    }
    for (const book::Choice& choice : compute_choices_without_engine(entries, settings_))
        find_or_add_edge(node, choice.move).qualifies_without_engine = choice.chance > 0;
    const std::vector<book::Choice> replies =
        opponent_.predict_replies([&] { return get_line(index); }, entries);
    for (const book::Choice& reply : replies)
        find_or_add_edge(node, reply.move).reply_probability = static_cast<float>(reply.chance);

    find_or_add_edge(node, node.best_move);
    for (const book::Evaluation& evaluation :
         layered_book_->top().get<book::Table::evaluations>(position.key())) {
        if (evaluation.move && evaluation.engine == engine_ && position.is_legal(evaluation.move))
            find_or_add_edge(node, evaluation.move).move_score = evaluation.centipawns;
    }
    if (node.depth == 0 || (node.depth <= kMaxFullWidthDepth && !replies.empty())) {
        for (const book::Move move : position.legal_moves()) find_or_add_edge(node, move);
    }
    std::ranges::sort(node.edges, std::greater{},
                      [](const Edge& edge) { return std::pair(edge.game_count, edge.move); });
}

void SearchGraph::add_stored_children(Index index) {
    // `add_node` invalidates references to nodes.
    for (std::size_t edge_index = 0; edge_index < nodes_[index].edges.size(); ++edge_index) {
        const Edge edge = nodes_[index].edges[edge_index];
        if (indexes_.contains(edge.key)) continue;
        const book::Position position = nodes_[index].position.after(edge.move);
        if (const std::optional<book::Evaluation> evaluation = find_stored_evaluation(position))
            add_node(position, index, edge.move, *evaluation);
    }
}

void SearchGraph::add_stored_descendants(Index first) {
    for (Index index = first; index < nodes_.size(); ++index) add_stored_children(index);
}

void SearchGraph::sort_nodes() {
    enum class State : std::uint8_t { unvisited, on_stack, finished };
    std::vector<State> states(nodes_.size());
    std::vector<std::pair<Index, std::size_t>> stack;  // A node and the index of its next edge.
    const auto push_if_unvisited = [&](Index index) {
        if (index == kNone || states[index] != State::unvisited) return;
        states[index] = State::on_stack;
        stack.emplace_back(index, 0);
    };
    postorder_.clear();
    for (const book::Game& root : roots_) {
        push_if_unvisited(find_node(root.position().key()));
        while (!stack.empty()) {
            auto& [index, edge_index] = stack.back();
            if (edge_index == nodes_[index].edges.size()) {
                states[index] = State::finished;
                postorder_.push_back(index);
                stack.pop_back();
                continue;
            }
            Edge& edge = nodes_[index].edges[edge_index++];
            if (edge.to == kNone) edge.to = find_node(edge.key);
            edge.closes_cycle = edge.to != kNone && states[edge.to] == State::on_stack;
            push_if_unvisited(edge.to);
        }
    }
}

SearchGraph::Index SearchGraph::find_node(book::Key key) const {
    const auto found = indexes_.find(key);
    return found == indexes_.end() ? kNone : found->second;
}

book::Game SearchGraph::get_line(Index index) const {
    std::vector<book::Move> moves;
    for (; nodes_[index].parent != kNone; index = nodes_[index].parent) moves.push_back(nodes_[index].move);
    book::Game line = *std::ranges::find(roots_, nodes_[index].position.key(),
                                         [](const book::Game& root) { return root.position().key(); });
    for (const book::Move move : moves | std::views::reverse) line.play(move);
    return line;
}

}  // namespace bookctl
