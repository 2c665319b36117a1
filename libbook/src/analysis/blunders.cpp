#include "analysis/blunders.hpp"

#include <algorithm>
#include <cmath>

#include "storage/editor.hpp"

namespace book {
namespace {

/// Beyond this many centipawns a game is decided, and a slower win or a faster loss is not a blunder.
constexpr int kDecisiveScore = 250;

/// Classifies a move that scores `played` in a position whose best move scores `best`. The loss is measured
/// against at most `engine_score`, the engine's score of the position, because a higher minimax score may
/// depend on the opponent playing a bad book move.
std::optional<Blunder::Kind> classify_blunder(int played, int best, int engine_score,
                                              const BlunderRules& rules) noexcept {
    if (std::min(best, engine_score) - played >= rules.loss && played < kDecisiveScore &&
        best > -kDecisiveScore)
        return Blunder::Kind::blunder;
    if (played <= -rules.limit && best > -rules.limit) return Blunder::Kind::bad_line;
    return std::nullopt;
}

/// Returns the score of a move after weighing its games against the engine. `minimax_score` is its minimax
/// score, and `target` the evaluation of the position after it.
int weigh_score_with_games(int minimax_score, const Evaluation& target, const Counts& counts) noexcept {
    constexpr double kHalfWeightGameCount = 50;
    // The weight of the games rises from 0 to its full value between these shares of the points.
    constexpr double kMinResult = 0.25;
    constexpr double kSoundResult = 0.375;
    // The allowance for a search of at least `kDeepNodeCount` nodes. It doubles for 1/16 of the nodes.
    constexpr double kAllowance = 50;
    constexpr double kMaxAllowance = 150;
    constexpr double kDeepNodeCount = 250'000;

    // No number of games refutes a forced loss.
    if (counts.games() == 0 || minimax_score < -Evaluation::kMateThreshold) return minimax_score;
    const auto game_count = static_cast<double>(counts.games());
    const double result = static_cast<double>(counts.half_points()) / (2 * game_count);
    const double weight = std::clamp((result - kMinResult) / (kSoundResult - kMinResult), 0.0, 1.0) /
                          (1 + std::pow(kHalfWeightGameCount / game_count, 2));
    const double node_count = std::clamp(static_cast<double>(target.nodes), 1.0, kDeepNodeCount);
    const double allowance =
        std::min(kAllowance * std::pow(kDeepNodeCount / node_count, 0.25), kMaxAllowance);
    // The minimax score depends on one line, which the players of many games could have avoided.
    const int line_penalty = std::max(-target.centipawns - minimax_score, 0);
    return minimax_score + static_cast<int>(weight * (line_penalty + allowance));
}

Counts get_game_counts(LayeredBook& layered_book, Key key, Move move) {
    const std::vector<MoveEntry> entries = layered_book.find_entries(key).entries.to_vector();
    const MoveEntry* entry = find_move(entries, move);
    return entry != nullptr ? entry->counts : Counts{};
}

}  // namespace

std::vector<SuspectMove> find_suspect_moves(const Minimax& minimax, const BlunderRules& rules) {
    const EvaluationGraph& graph = minimax.graph();
    const LayeredBook::ReadScope read_scope(graph.layered_book());
    std::vector<SuspectMove> suspects;
    for (EvaluationGraph::Index i = 0; i < graph.nodes().size(); ++i) {
        const EvaluationGraph::Node& node = graph.nodes()[i];
        if (rules.side && node.mover != rules.side) continue;
        const std::vector<ScoredMove> moves = minimax.get_scored_moves(i);
        const auto classify_score = [&](int centipawns) {
            return classify_blunder(centipawns, moves.front().centipawns, node.evaluation->centipawns, rules);
        };
        for (const ScoredMove& played : moves) {
            const EvaluationGraph::Edge* edge = minimax.find_scored_edge(i, played.move);
            if (edge == nullptr || !edge->playable || !classify_score(played.centipawns)) continue;
            const Counts counts = get_game_counts(graph.layered_book(), node.key, played.move);
            const int weighed_score =
                weigh_score_with_games(played.centipawns, *graph.nodes()[edge->to].evaluation, counts);
            suspects.push_back(
                {i, edge->to, played, moves.front(), counts.games(), classify_score(weighed_score)});
        }
    }
    return suspects;
}

std::vector<Blunder> make_blunders(const Minimax& minimax, std::span<const SuspectMove> suspects) {
    const EvaluationGraph& graph = minimax.graph();
    const LayeredBook::ReadScope read_scope(graph.layered_book());
    std::vector<Blunder> blunders;
    for (const SuspectMove& suspect : suspects) {
        if (!suspect.kind) continue;
        const std::optional<Choice> choice = graph.find_choice(suspect.node, suspect.played.move);
        blunders.push_back({*suspect.kind, graph.get_line(suspect.node), graph.nodes()[suspect.node].chance,
                            suspect.played, suspect.better, minimax.get_best_line(suspect.target),
                            choice && choice->source == Source::hand});
    }
    return blunders;
}

std::vector<Blunder> find_blunders(LayeredBook& layered_book, const ResolvedSettings& selection,
                                   const BlunderRules& rules) {
    const LayeredBook::ReadScope read_scope(layered_book);
    const std::vector<Position> roots = layered_book.get_roots();
    EvaluationGraph graph(layered_book, {roots.begin(), roots.end()}, selection);
    graph.add_evaluated_nodes();
    const Minimax minimax(graph);
    return make_blunders(minimax, find_suspect_moves(minimax, rules));
}

bool accepts_engine_rating(const MoveEntry& entry, Rating rating) noexcept {
    return entry.source() != Source::hand && !entry.base().banned() &&
           entry.ratings.get(Source::engine) != rating;
}

std::size_t apply_blunders(Transaction& transaction, std::span<const Blunder> blunders) {
    Editor editor(transaction);
    std::size_t rated_count = 0;
    for (const Blunder& blunder : blunders) {
        const Key key = blunder.line.position().key();
        // The book may have been edited during the engine searches, so the entry is read again.
        const MoveEntry* entry = find_move(editor.get_entries(key), blunder.played.move);
        if (entry == nullptr || !accepts_engine_rating(*entry, Rating{})) continue;
        editor.set_rating(key, blunder.played.move, Source::engine, Rating{});
        ++rated_count;
    }
    editor.flush();
    return rated_count;
}

}  // namespace book
