#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <vector>

#include "evolution/genome.hpp"
#include "evolution/match.hpp"
#include "evolution/openings.hpp"
#include "support/sandbox.hpp"

namespace sample {

TEST_CASE("generation 0 evaluates plain material") {
    Random random(1);
    const EvolvedEvaluator evaluator(round_to_weights(make_initial_genome(random)));
    const auto position = book::Position::from_fen("r4rk1/1Q3ppp/2n5/3pP3/8/5N2/PP4PP/2KR4 b - - 0 1");
    CHECK(evaluator.evaluate(evaluator.make_state(position), position) == 500 - 900 - 100);
}

TEST_CASE("recombination inherits the step sizes of the survivors, by their weights") {
    Random random(1);
    const std::array offspring = make_mirrored_offspring(make_initial_genome(random), random);
    Recombination survivors;
    survivors.add_survivor(offspring[0], 2);
    survivors.add_survivor(offspring[1], 1);
    const Genome parent = survivors.make_parent();
    for (std::size_t group = 0; group < kGroupNames.size(); ++group) {
        const double first_factor = offspring[0].step_sizes[group] > kFixedPointOne ? 1.1 : 1 / 1.1;
        CHECK(parent.step_sizes[group] ==
              Approx(kFixedPointOne * (2 * first_factor + 1 / first_factor) / 3).margin(2));
    }
}

TEST_CASE("a score of 75% is 191 Elo, with an interval from the variance of the game pairs") {
    std::vector<Score> scores(50, {.win_count = 2});
    scores.resize(100, {.win_count = 1, .loss_count = 1});
    const EloEstimate estimate = estimate_elo(scores);
    // The standard error of the score is 0.25 / sqrt(99), so the interval is 70.08% to 79.92%.
    CHECK(estimate.elo == Approx(190.85).margin(0.01));
    CHECK(estimate.lower == Approx(147.8).margin(0.1));
    CHECK(estimate.upper == Approx(240.0).margin(0.1));
}

TEST_CASE("self-play ends a game by the rules of chess, and adjudicates only on request") {
    const Evaluator evaluator = make_evaluator("material");
    const auto play_from = [&](const char* fen, Adjudication adjudication) {
        Random random(1);
        return play_game(book::Position::from_fen(fen), {&evaluator, 200}, {&evaluator, 200}, adjudication,
                         random);
    };
    CHECK(play_from("r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1", Adjudication::none) == book::Result::black_wins);
    CHECK(play_from("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", Adjudication::none) == book::Result::draw);
    CHECK(play_from("8/8/4k3/8/8/8/8/R3K3 w - - 98 80", Adjudication::none) == book::Result::draw);
    CHECK(play_from("8/8/4k3/8/8/8/8/N3K3 w - - 0 1", Adjudication::early) == book::Result::draw);
    CHECK(play_from("8/8/4k3/8/8/8/8/R3K3 w - - 0 1", Adjudication::early) == book::Result::white_wins);
}

TEST_CASE("the held-out openings are enough for 1,000 games, and none is a training opening") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl import my.book " +
                        test::shell_quote(test::get_source_path("samples/games.pgn")));
    const Openings openings = read_openings(sandbox / "my.book");
    std::set<book::Key> keys;
    for (const book::Position& opening : openings.training) keys.insert(opening.key());
    for (const book::Position& opening : openings.held_out) keys.insert(opening.key());
    CHECK(keys.size() == openings.training.size() + openings.held_out.size());
    CHECK(openings.held_out.size() >= 500);
}

}  // namespace sample
