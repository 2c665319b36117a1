#include "repertoire/fsrs.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace bookctl {
namespace {

// A comment `wN` gives the index of a parameter in the specification.

constexpr double kMinStability = 0.0001;
constexpr double kMaxStability = 36'500;
constexpr double kMidDifficulty = 5;
/// The fast stability starts at this fraction of the slow one, and does not exceed it after a lapse.
constexpr double kFastStabilityRatio = 0.8;

enum class Grade : unsigned char { again = 1, good = 3, easy = 4 };

/// The parameters by which a review changes the stability of one trace.
struct TraceParameters {
    double growth_exponent;
    double saturation;
    double spacing_gain;
    double lapse_scale;
    double lapse_exponent;
    double lapse_spacing_gain;
};

constexpr TraceParameters kSlowTrace{1.9795, 0.0, 1.3826, 0.7024, 0.5999, 0.8146};     // w7 to w12
constexpr TraceParameters kFastTrace{1.3207, 0.6707, 3.8668, 0.4416, 0.0934, 1.8631};  // w15 to w20

/// A power law that is 1 at time 0.
struct DecayCurve {
    double rate;
    double decay;

    /// The curve has the value `level` at the time `time_scale`.
    DecayCurve(double decay_exponent, double level, double time_scale) noexcept
        : rate((std::pow(level, -1 / decay_exponent) - 1) / time_scale), decay(decay_exponent) {}

    [[nodiscard]] double get_recall(double days) const noexcept { return std::pow(1 + rate * days, -decay); }
};

/// The probability of recall: a weighted mean of one curve for each trace.
class ForgettingCurve {
public:
    explicit ForgettingCurve(const MemoryState& state) noexcept
        : fast_(kFastDecay * std::pow(state.fast_stability, kFastDecayExponent), kFastLevel,
                state.fast_stability),
          slow_(kSlowDecay, kSlowLevel,
                state.slow_stability / std::exp(kDifficultyRate * (state.difficulty - kMidDifficulty))),
          slow_weight_(kSlowWeight * std::pow(state.slow_stability, kSlowWeightExponent) *
                       std::exp(kDifficultyWeight * (state.difficulty - kMidDifficulty))) {}

    [[nodiscard]] double get_fast_recall(double days) const noexcept { return fast_.get_recall(days); }

    [[nodiscard]] double get_recall(double days) const noexcept {
        constexpr double kMargin = 1e-5;  // Keeps the result away from 0 and 1.
        const double mean = (kFastWeight * fast_.get_recall(days) + slow_weight_ * slow_.get_recall(days)) /
                            (kFastWeight + slow_weight_);
        return kMargin + (1 - 2 * kMargin) * mean;
    }

private:
    static constexpr double kFastDecay = 0.1567;                // w23
    static constexpr double kSlowDecay = 0.0801;                // w24
    static constexpr double kFastLevel = 0.2421;                // w25
    static constexpr double kSlowLevel = 0.9464;                // w26
    static constexpr double kFastWeight = 0.1433;               // w27; its exponent w29 is 0
    static constexpr double kSlowWeight = 0.7145;               // w28
    static constexpr double kSlowWeightExponent = 0.5667;       // w30
    static constexpr double kDifficultyWeight = 0.3734 - 0.5;   // w31
    static constexpr double kDifficultyRate = 0.5333 - 0.3;     // w32
    static constexpr double kFastDecayExponent = 0.3048 - 0.3;  // w33

    DecayCurve fast_;
    DecayCurve slow_;
    double slow_weight_;
};

double get_initial_difficulty(Grade grade) noexcept {
    constexpr double kBase = 6.1686;  // w4
    constexpr double kRate = 0.6457;  // w5
    return kBase + 1 - std::exp(kRate * (static_cast<int>(grade) - 1));
}

double update_difficulty(double difficulty, double recall, bool is_correct) noexcept {
    constexpr double kStepPerGrade = 3.6807;  // w6
    constexpr double kMeanReversion = 0.01;
    // Good leaves the difficulty unchanged, and Again is two grades below it.
    const double step = is_correct ? 0 : 2 * kStepPerGrade * (recall + 0.1);
    const double damped = difficulty + step * (10 - difficulty) / 9;
    return std::clamp(std::lerp(damped, get_initial_difficulty(Grade::easy), kMeanReversion), 1.0, 10.0);
}

double update_stability(const TraceParameters& trace, double stability, double difficulty, double recall,
                        bool is_correct) noexcept {
    const double forgotten = 1 - recall;
    if (is_correct) {
        const double growth = std::exp(trace.growth_exponent - 1.5) * (11 - difficulty) *
                              std::pow(stability, -trace.saturation) *
                              std::expm1(trace.spacing_gain * forgotten);
        return std::min(stability * (1 + growth), kMaxStability);
    }
    const double after_lapse = trace.lapse_scale * (std::pow(stability + 1, trace.lapse_exponent) - 1) *
                               std::exp(trace.lapse_spacing_gain * forgotten);
    return std::clamp(after_lapse, kMinStability, stability);
}

}  // namespace

MemoryState get_initial_memory(bool is_correct) noexcept {
    const double stability = is_correct ? 3.9221 : 0.1104;  // w2, w0
    return {stability, kFastStabilityRatio * stability,
            get_initial_difficulty(is_correct ? Grade::good : Grade::again)};
}

MemoryState update_memory(const MemoryState& state, double elapsed_days, bool is_correct) noexcept {
    assert(elapsed_days >= 0);
    const ForgettingCurve curve(state);
    const double recall = curve.get_recall(elapsed_days);
    const double slow =
        update_stability(kSlowTrace, state.slow_stability, state.difficulty, recall, is_correct);
    double fast = update_stability(kFastTrace, state.fast_stability, state.difficulty,
                                   curve.get_fast_recall(elapsed_days), is_correct);
    if (!is_correct) fast = std::clamp(kFastStabilityRatio * slow, kMinStability, fast);
    return {slow, fast, update_difficulty(state.difficulty, recall, is_correct)};
}

double compute_interval(const MemoryState& state, double retention) noexcept {
    // The curve has no closed inverse. This many geometric bisections give a relative error of 1e-8.
    constexpr int kBisectionCount = 31;
    const ForgettingCurve curve(state);
    double low = 1.0 / 86'400;
    double high = kMaxStability;
    for (int i = 0; i < kBisectionCount; ++i) {
        const double middle = std::sqrt(low * high);
        (curve.get_recall(middle) > retention ? low : high) = middle;
    }
    return high;
}

}  // namespace bookctl
