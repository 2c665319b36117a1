#include "search.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <variant>

#include "captures.hpp"

namespace sample {
namespace {

using book::Move;
using book::Piece;
using book::Position;

constexpr int kMaxPly = 2 * kMaxDepth;
/// The quiescence search skips a capture whose gain plus this margin cannot raise alpha.
constexpr int kDeltaMargin = 200;

/// Returns the value of the captured piece and of the promoted piece. `move` is not castling.
int compute_material_gain(const Position& position, Move move) {
    return kPieceValues[index(position.piece_on(move.to()))] + kPieceValues[index(move.promotion())];
}

/// Returns whether `visit_captures` generates the pseudo-legal `move`.
bool is_capture_or_promotion(const Position& position, Move move) {
    if (move.promotion() != Piece::none) return move.promotion() == Piece::queen;
    return (position.pieces(~position.side_to_move()) & bit(move.to())) != 0;
}

/// Returns whether `move` from `before` to `after` loses material to a recapture by a pawn.
bool is_losing_capture(const Position& before, Move move, const Position& after) {
    return kPieceValues[index(before.piece_on(move.from()))] >
               kPieceValues[index(before.piece_on(move.to()))] + kPieceValues[index(Piece::pawn)] &&
           after.origins(Piece::pawn, move.to()) != 0;
}

template <class ConcreteEvaluator>
class Searcher {
public:
    Searcher(const book::Game& game, const ConcreteEvaluator& evaluator, const Limits& limits)
        : evaluator_(evaluator),
          limits_(limits),
          root_{game.position(), evaluator.make_state(game.position())},
          history_(game.keys().begin(), game.keys().end()) {
        successors_.reserve(64);
        move_stack_.reserve(256);
    }

    /// Returns the best of `moves`, which must not be empty.
    SearchResult deepen_iteratively(std::vector<Move> moves,
                                    const std::function<void(const SearchResult&)>& report) {
        SearchResult best{moves.front(), evaluator_.evaluate(root_.state, root_.position)};
        for (int depth = 1; depth <= std::min(limits_.depth, kMaxDepth) && !is_mate(best.score) && !aborted_;
             ++depth) {
            const SearchResult previous = best;
            search_root(moves, depth, best);
            best.nodes = nodes_;
            if (report && (!aborted_ || depth == 1 || best.move != previous.move)) report(best);
            const auto found = std::ranges::find(moves, best.move);
            std::rotate(moves.begin(), found, found + 1);
        }
        return best;
    }

private:
    struct Node {
        Position position;
        ConcreteEvaluator::State state;
    };

    /// Updates `best`, which is the first of `moves`. An aborted iteration changes it only to a move that is
    /// better at `depth`.
    void search_root(std::span<const Move> moves, int depth, SearchResult& best) {
        SearchResult candidate{moves.front(), -kMateScore};
        for (const Move move : moves) {
            reply_ = {};
            const int score =
                -alpha_beta(make_child(root_, move), depth - 1, 1, -kMateScore, -candidate.score);
            if (aborted_) break;
            if (score > candidate.score) candidate = {move, score, depth, 0, reply_};
        }
        // An unsearched move may avoid the mate.
        if (aborted_ && candidate.score < 0 && is_mate(candidate.score)) candidate.score = best.score;
        if (!aborted_ || candidate.move != best.move) best = candidate;
    }

    int alpha_beta(const Node& node, int depth, int ply, int alpha, int beta) {
        const Position& position = node.position;
        count_node();
        if (aborted_ || is_drawn(position)) return 0;

        const bool in_check = position.in_check();
        const bool captures_only = depth <= 0 && !in_check;
        int min_gain = 0;
        if (captures_only) {
            const int static_score = evaluator_.evaluate(node.state, position);
            alpha = std::max(alpha, static_score);
            min_gain = alpha - static_score - kDeltaMargin;
        }
        if (alpha >= beta || ply >= kMaxPly) return alpha;

        bool has_legal_move = false;
        // Returns whether `move` raised alpha. Skips an illegal move, and every move after a cutoff.
        const auto search_move = [&](Move move) {
            if (alpha >= beta || aborted_ || !position.is_legal(move)) return false;
            has_legal_move = true;
            const Node child = make_child(node, move);
            if (captures_only && is_losing_capture(position, move, child.position)) return false;
            history_.push_back(position.key());
            const int score = -alpha_beta(child, depth - 1, ply + 1, -beta, -alpha);
            history_.pop_back();
            if (score <= alpha) return false;
            alpha = score;
            if (ply == 1) reply_ = move;
            return true;
        };
        search_captures(position, min_gain, search_move);
        if (captures_only) return alpha;

        Move& killer = killers_[static_cast<std::size_t>(ply)];
        const Move old_killer = killer;
        if (old_killer && !is_capture_or_promotion(position, old_killer)) search_move(old_killer);
        if (alpha >= beta) return alpha;
        const std::size_t stack_base = move_stack_.size();
        position.successors(successors_);
        for (const book::Successor& successor : successors_) move_stack_.push_back(successor.move);
        while (move_stack_.size() > stack_base) {
            const Move move = pop_move();
            if (move != old_killer && !is_capture_or_promotion(position, move) && search_move(move))
                killer = move;
        }
        if (has_legal_move) return alpha;
        return in_check ? ply - kMateScore : 0;
    }

    /// Calls `search_move` with each capture that gains at least `min_gain`, by most valuable victim, least
    /// valuable attacker.
    void search_captures(const Position& position, int min_gain, const auto& search_move) {
        const std::size_t stack_base = move_stack_.size();
        visit_captures(position, [&](Move move) {
            if (compute_material_gain(position, move) >= min_gain) move_stack_.push_back(move);
        });
        // The move code breaks ties, so that the order is the same with every standard library.
        std::ranges::sort(std::span(move_stack_).subspan(stack_base), {}, [&](Move move) {
            return (compute_material_gain(position, move) - static_cast<int>(position.piece_on(move.from())))
                       << 16 |
                   move.code();
        });
        while (move_stack_.size() > stack_base) search_move(pop_move());
    }

    /// Sets `aborted_` if a limit is reached.
    void count_node() {
        aborted_ = nodes_ >= limits_.nodes;
        if (aborted_) return;
        ++nodes_;
        aborted_ = nodes_ % 256 == 0 && limits_.should_stop && limits_.should_stop();
    }

    Move pop_move() {
        const Move move = move_stack_.back();
        move_stack_.pop_back();
        return move;
    }

    [[nodiscard]] Node make_child(const Node& parent, Move move) const {
        Node child = parent;
        child.position.play(move);
        evaluator_.update_state(child.state, parent.position, child.position);
        return child;
    }

    [[nodiscard]] bool is_drawn(const Position& position) const {
        const std::size_t reversible_ply_count =
            std::min(history_.size(), static_cast<std::size_t>(position.halfmove_clock()));
        return reversible_ply_count > 100 ||
               std::ranges::contains(std::span(history_).last(reversible_ply_count), position.key());
    }

    const ConcreteEvaluator& evaluator_;
    const Limits& limits_;
    Node root_;
    std::vector<book::Key> history_;
    std::vector<book::Successor> successors_;
    std::vector<Move> move_stack_;         ///< The unsearched moves of each ply.
    std::array<Move, kMaxPly> killers_{};  ///< The last quiet move that raised alpha at each ply.
    Move reply_;                           ///< The best reply to the current root move.
    std::int64_t nodes_ = 0;
    bool aborted_ = false;
};

}  // namespace

SearchResult search(const book::Game& game, const Evaluator& evaluator, const Limits& limits,
                    const std::function<void(const SearchResult&)>& report) {
    std::vector<Move> moves = limits.moves.empty() ? game.position().legal_moves() : limits.moves;
    if (moves.empty()) return {.move = {}, .score = game.position().in_check() ? -kMateScore : 0};
    return std::visit(
        [&](const auto& concrete) {
            return Searcher(game, concrete, limits).deepen_iteratively(std::move(moves), report);
        },
        evaluator);
}

}  // namespace sample
