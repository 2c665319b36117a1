#include "repertoire/coverage.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <ranges>
#include <string>
#include <unordered_map>
#include <utility>

#include "book/error.hpp"
#include "graph/line_tree.hpp"
#include "repertoire/prepared_moves.hpp"

namespace bookctl {
namespace {

/// Treats the positions as a Markov chain and propagates probability through it one ply at a time. That sums
/// transpositions exactly, also those of different lengths, and converges on cycles.
class CoverageCalculator {
public:
    CoverageCalculator(book::LayeredBook& repertoire, book::LayeredBook& reference,
                       const CoverageRules& rules)
        : repertoire_(&repertoire),
          reference_(&reference),
          rules_(&rules),
          selection_(repertoire.resolve_settings(rules.settings)),
          reference_selection_(reference.resolve_settings({})),
          reference_has_games_(std::ranges::any_of(
              reference.layers(), [](book::Store& store) { return store.get_metadata().game_count > 0; })) {}

    Coverage compute() && {
        // Only a cycle keeps probability in the repertoire beyond these limits.
        constexpr double kNegligibleShare = 1e-12;
        const book::Position& start = rules_->line.position();
        const int last_ply = rules_->target_ply.value_or(start.ply() + book::ImportedGame::kMaxPlies);
        Node& root = get_node(start, false);
        root.line_id = lines_.add_start(rules_->line);
        root.line_probability = 1;

        Frontier frontier = {{&root, 1}};
        for (int ply = start.ply() + 1; ply <= last_ply; ++ply) {
            frontier = advance_frontier(frontier);
            const double share = std::ranges::fold_left(frontier | std::views::values, 0.0, std::plus{});
            result_.depths.push_back({ply, share, gap_share_});
            if (share < kNegligibleShare) break;
        }
        if (!has_reference_move_ && result_.unknown_share > 0) {
            throw book::Error(book::ErrorCode::bad_input,
                              reference_->top().name() + " has no matching game in the repertoire's lines");
        }
        result_.coverage = std::max(0.0, 1 - gap_share_);
        collect_gaps();
        collect_line_ends();
        return std::move(result_);
    }

private:
    struct Node;

    struct Edge {
        book::Move move;
        double probability;
        std::uint64_t game_count = 0;
        Node* target = nullptr;  ///< Null if the move leaves the repertoire.
    };

    struct Node {
        book::Position position;
        /// The line that led here stores the opponent's moves too, so a transposition does not continue it.
        bool is_in_stored_line;
        bool is_expanded = false;
        bool is_line_end = false;
        std::vector<Edge> edges{};
        double probability = 0;       ///< Summed over all visits.
        double next_probability = 0;  ///< Of arriving here with the ply that is being computed.
        book::LineTree::LineId line_id = 0;
        double line_probability = 0;  ///< Of `line_id`, the most probable single line.
    };

    /// The positions at one ply, with their probabilities.
    using Frontier = std::vector<std::pair<Node*, double>>;

    Node& get_node(const book::Position& position, bool is_in_stored_line) {
        Node*& node = nodes_by_key_[position.key()];
        if (node == nullptr) node = &nodes_.emplace_back(Node{position, is_in_stored_line});
        return *node;
    }

    void add_answers(Node& node) {
        for (const book::BookMove& answer : get_answers(*repertoire_, node.position, selection_)) {
            node.edges.push_back(
                {.move = answer.move,
                 .probability = answer.chance,
                 .target = &get_node(node.position.after(answer.move), is_authored(answer))});
        }
    }

    std::vector<Edge> get_reference_moves(const book::Position& position) {
        const std::vector<book::BookMove> moves = reference_->get_moves(position, reference_selection_);
        std::uint64_t game_count = 0;
        for (const book::BookMove& move : moves) game_count += move.counts.games();
        std::vector<Edge> edges;
        if (game_count == 0 && reference_has_games_) return edges;
        for (const book::BookMove& move : moves) {
            const double probability =
                game_count == 0 ? move.chance
                                : static_cast<double>(move.counts.games()) / static_cast<double>(game_count);
            if (probability > 0) edges.push_back({move.move, probability, move.counts.games()});
        }
        return edges;
    }

    void add_replies(Node& node) {
        node.edges = get_reference_moves(node.position);
        has_reference_move_ |= !node.edges.empty();
        for (Edge& edge : node.edges) {
            const book::Position next = node.position.after(edge.move);
            if (!get_answers(*repertoire_, next, selection_).empty()) edge.target = &get_node(next, false);
        }
        if (rules_->target_ply) return;
        if (node.is_in_stored_line && repertoire_->find_entries(node.position.key()).entries.empty()) {
            node.is_line_end = true;
        } else if (std::ranges::none_of(node.edges,
                                        [](const Edge& edge) { return edge.target != nullptr; })) {
            node.is_line_end = get_prepared_replies(*repertoire_, node.position, selection_).empty();
        }
    }

    Frontier advance_frontier(const Frontier& frontier) {
        Frontier next;
        for (const auto& [node, probability] : frontier) {
            if (!std::exchange(node->is_expanded, true))
                node->position.side_to_move() == rules_->side ? add_answers(*node) : add_replies(*node);
            node->probability += probability;
            if (node->edges.empty())
                (node->is_line_end ? result_.ended_share : result_.unknown_share) += probability;
            for (const Edge& edge : node->edges) {
                const double flow = probability * edge.probability;
                if (edge.target == nullptr) {
                    (node->is_line_end ? result_.ended_share : gap_share_) += flow;
                } else if (flow > 0) {
                    if (edge.target->next_probability == 0) next.emplace_back(edge.target, 0);
                    edge.target->next_probability += flow;
                    update_line(*node, edge);
                }
            }
        }
        for (auto& [node, probability] : next) probability = std::exchange(node->next_probability, 0);
        return next;
    }

    void update_line(const Node& source, const Edge& edge) {
        const double line_probability = source.line_probability * edge.probability;
        if (line_probability <= edge.target->line_probability) return;
        edge.target->line_probability = line_probability;
        edge.target->line_id = lines_.add_move(source.line_id, edge.move);
    }

    void collect_gaps() {
        std::vector<std::pair<const Node*, const Edge*>> gaps;
        for (const Node& node : nodes_) {
            for (const Edge& edge : node.edges) {
                if (edge.target == nullptr && !node.is_line_end) gaps.emplace_back(&node, &edge);
            }
        }
        const auto get_probability = [](const auto& gap) {
            return gap.first->probability * gap.second->probability;
        };
        std::ranges::stable_sort(gaps, std::greater{}, get_probability);
        result_.gap_count = gaps.size();
        gaps.resize(std::min(gaps.size(), rules_->max_gap_count));
        for (const auto& gap : gaps) {
            const auto [node, edge] = gap;
            result_.gaps.push_back(
                {lines_.get_line(node->line_id), edge->move, get_probability(gap), edge->game_count});
        }
    }

    void collect_line_ends() {
        std::vector<std::pair<double, book::LineTree::LineId>> ends;
        for (const Node& node : nodes_) {
            if (!node.is_line_end) continue;
            double stop_probability = node.edges.empty() ? 1 : 0;
            for (const Edge& edge : node.edges)
                stop_probability += edge.target == nullptr ? edge.probability : 0;
            if (stop_probability > 0) ends.emplace_back(node.probability * stop_probability, node.line_id);
        }
        std::ranges::stable_sort(ends, std::greater{}, [](const auto& end) { return end.first; });
        ends.resize(std::min(ends.size(), rules_->max_line_end_count));
        for (const auto& [probability, line_id] : ends)
            result_.line_ends.push_back({lines_.get_line(line_id), probability});
    }

    book::LayeredBook* repertoire_;
    book::LayeredBook* reference_;
    const CoverageRules* rules_;
    book::ResolvedSettings selection_;
    book::ResolvedSettings reference_selection_;
    bool reference_has_games_;
    bool has_reference_move_ = false;
    std::deque<Node> nodes_;
    std::unordered_map<book::Key, Node*> nodes_by_key_;
    book::LineTree lines_;
    double gap_share_ = 0;
    Coverage result_;
};

}  // namespace

Coverage compute_coverage(book::LayeredBook& repertoire, book::LayeredBook& reference,
                          const CoverageRules& rules) {
    const book::LayeredBook::ReadScope repertoire_scope(repertoire);
    const book::LayeredBook::ReadScope reference_scope(reference);
    const book::Position& start = rules.line.position();
    if (rules.target_ply && *rules.target_ply <= start.ply()) {
        throw book::Error(book::ErrorCode::invalid_argument,
                          "the target depth must exceed the position's " + std::to_string(start.ply()) +
                              " plies, got " + std::to_string(*rules.target_ply));
    }
    if (!has_answer_within_one_ply(repertoire, start, rules.side,
                                   repertoire.resolve_settings(rules.settings))) {
        throw book::Error(book::ErrorCode::bad_input,
                          repertoire.top().name() + " has no qualifying move for " +
                              std::string(to_string(rules.side)) + " from this position");
    }
    Coverage coverage = CoverageCalculator(repertoire, reference, rules).compute();
    for (CoverageGap& gap : coverage.gaps) {
        book::Game line = gap.line;
        line.play(gap.move);
        gap.opening = repertoire.find_opening_name(line.keys());
        if (!gap.opening) gap.opening = reference.find_opening_name(line.keys());
    }
    return coverage;
}

}  // namespace bookctl
