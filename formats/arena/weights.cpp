// Arena's formula is not published. Its form and constants here are those that DroidFish uses to model it.

#include "formats/arena/weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace formats::arena {
namespace {

/// Returns the points per game; one half without games.
double compute_score(const book::Counts& counts) noexcept {
    if (counts.games() == 0) return 0.5;
    return static_cast<double>(counts.half_points()) / static_cast<double>(2 * counts.games());
}

bool meets_minimums(const Header& header, book::Color side, const book::Counts& counts) noexcept {
    const int min_percent =
        side == book::Color::white ? header.min_white_score_percent : header.min_black_score_percent;
    constexpr double kRoundingError = 1e-9;
    return std::cmp_greater_equal(counts.games(), int{header.min_games}) &&
           std::cmp_greater_equal(counts.wins(), int{header.min_wins}) &&
           100 * compute_score(counts) + kRoundingError >= min_percent;
}

double get_influence_exponent(int influence) noexcept {
    if (influence < kLinearInfluence) return influence == 1 ? 0.66 : 0.86;
    return 1 + (influence - kLinearInfluence) / 6.0;
}

}  // namespace

std::vector<double> compute_weights(const Header& header, book::Color side,
                                    std::span<const PrioritizedMove> moves) {
    constexpr int kMaxInfluence = 15;
    const auto is_playable = [&](const PrioritizedMove& move) {
        return move.priority > 0 && meets_minimums(header, side, move.counts);
    };
    if (moves.size() == 1) return {is_playable(moves.front()) ? 1.0 : 0.0};  // The common case.

    std::vector<double> weights(moves.size());
    std::vector<double> terms(moves.size());
    // Adds the share of each playable move in one criterion. Returns false if that has no effect.
    const auto add_criterion = [&](int influence, double factor, auto get_value) {
        if (influence <= 0) return false;
        influence = std::min(influence, kMaxInfluence);
        double sum = 0;
        for (std::size_t i = 0; i < moves.size(); ++i) {
            terms[i] =
                is_playable(moves[i]) ? std::pow(get_value(moves[i]), get_influence_exponent(influence)) : 0;
            sum += terms[i];
        }
        for (std::size_t i = 0; i < moves.size() && sum > 0; ++i)
            weights[i] += terms[i] / sum * factor * std::exp(0.624 * influence);
        return sum > 0;
    };
    const auto get_priority = [](const PrioritizedMove& move) { return static_cast<double>(move.priority); };
    bool has_weights = add_criterion(header.priority_influence, 1, get_priority);
    has_weights |= add_criterion(header.games_influence, 1, [](const PrioritizedMove& move) {
        return static_cast<double>(move.counts.games());
    });
    has_weights |= add_criterion(header.score_influence, 1.4,
                                 [](const PrioritizedMove& move) { return compute_score(move.counts); });
    if (!has_weights) add_criterion(kLinearInfluence, 1, get_priority);
    return weights;
}

}  // namespace formats::arena
