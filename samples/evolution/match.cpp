#include "match.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "parallel.hpp"

namespace sample {
namespace {

/// `margin` is wins minus losses per game.
double convert_to_elo(double margin) {
    return 800 / std::numbers::ln10 * std::atanh(std::clamp(margin, -1.0, 1.0));
}

}  // namespace

std::vector<Score> play_match(std::vector<book::Position> openings, const Player& first, const Player& second,
                              const MatchOptions& options) {
    Random opening_random = make_random(options.seed, -1, -1);
    shuffle_elements(openings, opening_random);
    std::vector<Score> scores(static_cast<std::size_t>(options.pair_count));
    run_in_parallel(options.pair_count, options.thread_count, [&](int task) {
        Random random = make_random(options.seed, -1, task);
        const auto pair = static_cast<std::size_t>(task);
        scores[pair] =
            play_game_pair(openings[pair % openings.size()], first, second, options.adjudication, random);
    });
    return scores;
}

Score sum_scores(const std::vector<Score>& scores) {
    Score total;
    for (const Score& score : scores) {
        total.win_count += score.win_count;
        total.loss_count += score.loss_count;
        total.draw_count += score.draw_count;
    }
    return total;
}

EloEstimate estimate_elo(const std::vector<Score>& pair_scores) {
    const auto count = static_cast<double>(pair_scores.size());
    const double mean = sum_scores(pair_scores).get_margin() / (2 * count);
    double squared_error = 0;
    for (const Score& score : pair_scores) squared_error += std::pow(score.get_margin() / 2.0 - mean, 2);
    const double radius = squared_error > 0 ? 1.96 * std::sqrt(squared_error / (count - 1) / count) : 2;
    return {convert_to_elo(mean), convert_to_elo(mean - radius), convert_to_elo(mean + radius)};
}

}  // namespace sample
