#include "evolution.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>

#include "match.hpp"
#include "parallel.hpp"
#include "self_play.hpp"

namespace sample {

Evolution start_evolution(const EvolutionSettings& settings) {
    Random random = make_random(settings.seed, 0, 0);
    return {.settings = settings, .parent = make_initial_genome(random)};
}

void run_generation(Evolution& evolution, const std::vector<book::Position>& openings, int thread_count) {
    const EvolutionSettings& settings = evolution.settings;
    const int pair_count = (settings.population + settings.growth * evolution.generation) / 2;
    ++evolution.generation;
    Recombination survivors;
    std::mutex survivors_mutex;
    run_in_parallel(pair_count, thread_count, [&](int pair) {
        Random random = make_random(settings.seed, evolution.generation, pair);
        const std::array offspring = make_mirrored_offspring(evolution.parent, random);
        const Evaluator first = EvolvedEvaluator(round_to_weights(offspring[0]));
        const Evaluator second = EvolvedEvaluator(round_to_weights(offspring[1]));
        const book::Position& opening = openings[sample_index(random, openings.size())];
        const int margin = play_game_pair(opening, {&first, settings.nodes}, {&second, settings.nodes},
                                          Adjudication::early, random)
                               .get_margin();
        if (margin == 0) return;
        const std::scoped_lock lock(survivors_mutex);
        survivors.add_survivor(offspring[margin > 0 ? 0 : 1], std::abs(margin));
    });
    if (!survivors.is_empty()) evolution.parent = survivors.make_parent();
}

ProgressPoint measure_progress(const Evolution& evolution, const std::vector<book::Position>& openings,
                               int thread_count) {
    const EvolutionSettings& settings = evolution.settings;
    const Evaluator parent = EvolvedEvaluator(round_to_weights(evolution.parent));
    ProgressPoint point{.generation = evolution.generation, .step_sizes = evolution.parent.step_sizes};
    std::ranges::transform(kReferenceNames, point.elo.begin(), [&](std::string_view name) {
        const Evaluator reference = make_evaluator(name);
        const std::vector<Score> scores =
            play_match(openings, {&parent, settings.nodes}, {&reference, settings.nodes},
                       {.pair_count = (settings.population + 3) / 4,
                        .seed = settings.seed,
                        .thread_count = thread_count,
                        .adjudication = Adjudication::early});
        return static_cast<int>(
            std::lround(std::clamp<double>(estimate_elo(scores).elo, -kMaxPlottedElo, kMaxPlottedElo)));
    });
    return point;
}

}  // namespace sample
