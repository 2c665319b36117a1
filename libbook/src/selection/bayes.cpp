#include "selection/bayes.hpp"

#include <cmath>
#include <numbers>

// Uses only arithmetic and square roots, which IEEE 754 rounds identically on every platform; `exp` and `erf`
// differ between standard libraries.

namespace book {
namespace {

// The model's parameters, in Elo.
constexpr double kMoveStdDev = 40;          ///< Of a move's value around its prior mean.
constexpr double kPositionStdDev = 80;      ///< Of the effect common to all moves of a position.
constexpr double kGameStdDev = 290;         ///< Of one game's result, with 30% draws.
constexpr double kPriorPerRatingPoint = 5;  ///< Prior mean per rating point, times the exponent.
/// The slope of Elo against score, between equally strong players.
constexpr double kEloPerPoint = 1600 / std::numbers::ln10;
/// Scales the posterior's standard deviation for sampling. Unscaled Thompson sampling explores for too long
/// to pay off within a match.
constexpr double kSampleScale = 0.4;
/// Keeps every qualifying move selectable.
constexpr double kMinProbability = 1e-4;

/// Approximates e^x within a relative 10^-4 for |x| up to 32, and far closer for small x.
constexpr double approximate_exp(double x) noexcept {
    const double scaled = x / 256;
    double power = 1 + scaled * (1 + scaled * (1.0 / 2 + scaled * (1.0 / 6 + scaled * (1.0 / 24))));
    for (int squarings = 0; squarings < 8; ++squarings) power *= power;
    return power;
}

struct NormalPoint {
    double density;
    double cumulative;
};

/// Evaluates the standard normal distribution at `z`, by formula 26.2.17 of Abramowitz and Stegun.
NormalPoint evaluate_standard_normal(double z) noexcept {
    const double distance = std::min(std::abs(z), 8.0);
    const double density =
        approximate_exp(-distance * distance / 2) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
    const double t = 1 / (1 + 0.2316419 * distance);
    const double tail =
        density * t *
        (0.319381530 + t * (-0.356563782 + t * (1.781477937 + t * (-1.821255978 + t * 1.330274429))));
    return {density, z < 0 ? tail : 1 - tail};
}

/// The distribution of one move's sample.
struct Posterior {
    Choice* choice;
    double mean = 0;
    double standard_deviation = 0;
    NormalPoint point{};
};

/// Sets each posterior's mean and standard deviation. A move's value is the sum of a position effect, a prior
/// from its base, and its own effect. The position effect is estimated from all moves, so that the opponent's
/// strength is not attributed to the most played move.
void infer_posteriors(std::span<Posterior> posteriors, double exponent) noexcept {
    constexpr double kMoveVariance = kMoveStdDev * kMoveStdDev;
    constexpr double kGameVariance = kGameStdDev * kGameStdDev;
    const auto get_game_count = [](const Posterior& posterior) { return posterior.choice->weight / 100.0; };
    const auto get_variance = [&](const Posterior& posterior) {
        return kMoveVariance * get_game_count(posterior) + kGameVariance;
    };
    const auto get_residual = [&](const Posterior& posterior, double expected) {
        return kEloPerPoint * posterior.choice->surplus / 100 - get_game_count(posterior) * expected;
    };

    double mean_base = 0;
    for (const Posterior& posterior : posteriors) mean_base += posterior.choice->base.points();
    mean_base /= static_cast<double>(posteriors.size());
    double precision = 1 / (kPositionStdDev * kPositionStdDev);
    double position_effect = 0;
    for (Posterior& posterior : posteriors) {
        posterior.mean = kPriorPerRatingPoint * exponent * (posterior.choice->base.points() - mean_base);
        precision += get_game_count(posterior) / get_variance(posterior);
        position_effect += get_residual(posterior, posterior.mean) / get_variance(posterior);
    }
    position_effect /= precision;
    for (Posterior& posterior : posteriors) {
        const double gain = kMoveVariance / get_variance(posterior);
        posterior.mean += gain * get_residual(posterior, posterior.mean + position_effect);
        posterior.standard_deviation = kSampleScale * std::sqrt(gain * kGameVariance);
    }
}

/// Adds to each move's `chance` the probability that its sample is the maximum, by numerical integration.
void integrate_probabilities(std::span<Posterior> posteriors) noexcept {
    constexpr int kSteps = 32;  // Keeps a step below the smallest standard deviation, for accuracy.
    constexpr double kRangeInStdDevs = 5;
    double low = posteriors.front().mean - kRangeInStdDevs * posteriors.front().standard_deviation;
    double high = low;
    for (const Posterior& posterior : posteriors) {
        low = std::max(low, posterior.mean - kRangeInStdDevs * posterior.standard_deviation);
        high = std::max(high, posterior.mean + kRangeInStdDevs * posterior.standard_deviation);
    }
    const double step = (high - low) / kSteps;
    for (int i = 0; i <= kSteps; ++i) {
        double joint_cumulative = step;
        for (Posterior& posterior : posteriors) {
            posterior.point =
                evaluate_standard_normal((low + step * i - posterior.mean) / posterior.standard_deviation);
            joint_cumulative *= posterior.point.cumulative;
        }
        for (const Posterior& posterior : posteriors)
            posterior.choice->chance += joint_cumulative * posterior.point.density /
                                        (posterior.point.cumulative * posterior.standard_deviation);
    }
}

}  // namespace

void decay_statistics(std::span<MoveLearningState> states) noexcept {
    for (MoveLearningState& state : states) {
        state.statistics.weight -= state.statistics.weight / kDecayGameCount;
        state.statistics.score_residual -= state.statistics.score_residual / kDecayGameCount;
    }
}

BayesStatistics make_game_statistics(Outcome outcome, int elo_gap) noexcept {
    const double expected = 1 / (1 + approximate_exp(4 * elo_gap / kEloPerPoint));
    const double score = outcome == Outcome::win ? 1 : outcome == Outcome::loss ? 0 : 0.5;
    const auto to_fixed_point = [](double value) {
        return static_cast<int>(std::lround(value * BayesStatistics::kOne));
    };
    // The larger the Elo gap, the less the result depends on the opening.
    return {to_fixed_point(4 * expected * (1 - expected)), to_fixed_point(score - expected)};
}

void compute_thompson_probabilities(std::span<Choice> choices, double exponent) {
    std::vector<Posterior> posteriors;
    posteriors.reserve(choices.size());
    for (Choice& choice : choices) {
        choice.chance = 0;
        if (choice.bar == Bar::none) posteriors.push_back({&choice});
    }
    if (posteriors.size() > 1) {
        infer_posteriors(posteriors, exponent);
        integrate_probabilities(posteriors);
    }
    double sum = 0;
    for (const Posterior& posterior : posteriors) {
        posterior.choice->chance = std::max(posterior.choice->chance, kMinProbability);
        sum += posterior.choice->chance;
    }
    for (const Posterior& posterior : posteriors) posterior.choice->chance /= sum;
}

}  // namespace book
