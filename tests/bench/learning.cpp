// The Elo that each policy gains over no learning in simulated openings.
//
//     bench_learning [SEEDS [CURVES.tsv]]

#include <fmt/format.h>
#include <fmt/os.h>

#include <cmath>

#include "learning/learning.hpp"
#include "opening_simulator.hpp"

namespace {

constexpr std::size_t kGameCount = 1000;
constexpr std::size_t kGamesPerPoint = 50;
constexpr std::size_t kPointCount = kGameCount / kGamesPerPoint;

struct Scenario {
    const char* name;
    double standard_deviation;
    bool resampled;
};

constexpr std::array<Scenario, 4> kScenarios = {{{"spread 20", 20, false},
                                                 {"spread 40", 40, false},
                                                 {"spread 80", 80, false},
                                                 {"spread 40, redrawn halfway", 40, true}}};

class Mean {
public:
    void add(double value) {
        ++count_;
        sum_ += value;
        squares_ += value * value;
    }
    [[nodiscard]] double value() const { return sum_ / count_; }
    /// Half of the 95% interval.
    [[nodiscard]] double margin() const {
        return 1.96 * std::sqrt(std::max(0.0, squares_ / count_ - value() * value()) / (count_ - 1));
    }

private:
    double count_ = 0;
    double sum_ = 0;
    double squares_ = 0;
};

/// Means over each `kGamesPerPoint` games of one match.
struct Match {
    std::array<double, kPointCount> elo{};
    std::array<double, kPointCount> bits{};
};

/// Learns nothing if `policy` is nullopt.
Match play_match(bench::OpeningSimulator simulator, bool resampled, std::optional<book::Policy> policy) {
    book::LayeredBook layered_book = simulator.create_book();
    const book::ResolvedSettings settings({.policy = policy});
    Match match;
    for (std::size_t played = 0; played < kGameCount; ++played) {
        if (resampled && played == kGameCount / 2) simulator.sample_shifts();
        const bench::SimulatedGame game = simulator.play(layered_book, settings);
        match.elo[played / kGamesPerPoint] += game.elo / kGamesPerPoint;
        match.bits[played / kGamesPerPoint] += game.bits / kGamesPerPoint;
        if (!policy) continue;
        book::GameReport report{
            make_learned_game(book::Position(), game.moves, book::Color::white, game.outcome)};
        book::Transaction transaction(layered_book.top(), book::Transaction::Kind::unlogged);
        learn_games(transaction, layered_book, std::span(&report, 1), {.settings = {.policy = policy}});
        transaction.commit();
    }
    return match;
}

/// Results of one policy, averaged over seeds.
struct Curve {
    Mean gain;
    Mean variety;
    std::array<Mean, kPointCount> gains;
    std::array<Mean, kPointCount> bits;

    void add(const Match& match, const Match& baseline) {
        double total_gain = 0;
        for (std::size_t i = 0; i < kPointCount; ++i) {
            gains[i].add(match.elo[i] - baseline.elo[i]);
            bits[i].add(match.bits[i]);
            variety.add(match.bits[i]);
            total_gain += match.elo[i] - baseline.elo[i];
        }
        gain.add(total_gain / kPointCount);
    }
};

void compare_policies(std::uint64_t seed_count, std::optional<fmt::ostream>& curves_file) {
    const bench::OpeningTree tree;
    constexpr std::size_t kNone = book::kPolicyNames.size();
    fmt::print("{:28}{:8}{:>16}{:>10}{:>8}\n", "World", "Policy", "Elo gained", "x rating", "Bits");
    for (const Scenario& scenario : kScenarios) {
        std::array<Curve, kNone + 1> curves;
        for (std::uint64_t seed = 1; seed <= seed_count; ++seed) {
            const bench::OpeningSimulator simulator(tree, scenario.standard_deviation, seed);
            const Match baseline = play_match(simulator, scenario.resampled, std::nullopt);
            curves[kNone].add(baseline, baseline);
            for (std::size_t i = 0; i < kNone; ++i)
                curves[i].add(play_match(simulator, scenario.resampled, static_cast<book::Policy>(i)),
                              baseline);
        }
        for (std::size_t i = 0; i < curves.size(); ++i) {
            const Curve& curve = curves[i];
            const std::string_view policy = i == kNone ? "none" : book::kPolicyNames[i];
            fmt::print("{:28}{:8}{:+9.1f} ± {:4.1f}{:10.2f}{:8.1f}\n", scenario.name, policy,
                       curve.gain.value(), curve.gain.margin(),
                       curve.gain.value() / curves[index(book::Policy::rating)].gain.value(),
                       curve.variety.value());
            for (std::size_t point = 0; curves_file && point < kPointCount; ++point) {
                curves_file->print("{}\t{}\t{}\t{:.2f}\t{:.2f}\t{:.3f}\n", scenario.name, policy,
                                   (point + 1) * kGamesPerPoint, curve.gains[point].value(),
                                   curve.gains[point].margin(), curve.bits[point].value());
            }
        }
    }
}

}  // namespace

int main(int argc, char** argv) try {
    std::optional<fmt::ostream> curves_file;
    if (argc > 2) curves_file.emplace(fmt::output_file(argv[2]));
    compare_policies(std::max<std::uint64_t>(2, argc > 1 ? book::parse_seed(argv[1]) : 200), curves_file);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
