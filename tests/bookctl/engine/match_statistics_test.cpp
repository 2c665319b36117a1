#include "engine/match/match_statistics.hpp"

#include <catch2/catch.hpp>

namespace {

book::Counts make_counts(std::uint64_t wins, std::uint64_t losses, std::uint64_t draws) {
    book::Counts results;
    results.add(book::Outcome::win, wins);
    results.add(book::Outcome::loss, losses);
    results.add(book::Outcome::draw, draws);
    return results;
}

}  // namespace

TEST_CASE("+3 -10 =11 against 2752 is a performance of 2635") {
    CHECK(bookctl::compute_performance_rating(make_counts(3, 10, 11), 2752) == 2635);
}

TEST_CASE("a score of 75% is 191 Elo, and draws narrow the confidence interval") {
    CHECK(bookctl::estimate_elo(make_counts(75, 25, 0))->elo == Approx(190.85).margin(0.01));
    // 1.96 standard errors of 0.05, times a slope of 695 Elo per unit of score.
    CHECK(bookctl::estimate_elo(make_counts(50, 50, 0))->margin.value() == Approx(68.1).margin(0.1));
    CHECK_FALSE(bookctl::estimate_elo(make_counts(0, 0, 7))->margin);
    CHECK(bookctl::estimate_elo(make_counts(25, 25, 50))->margin.value() == Approx(48.2).margin(0.1));
    CHECK_FALSE(bookctl::estimate_elo(make_counts(4, 0, 0)));
}

TEST_CASE("find_worst_lines returns the losing line without its prefixes or continuations") {
    bookctl::MatchStatistics statistics;
    const auto add = [&](const char* moves, book::Outcome outcome) {
        statistics.add(book::Game::parse("", moves), std::array<std::size_t, 3>{0, 2, 4}, outcome);
    };
    add("e4 e5 Nf3 Nc6 Bb5", book::Outcome::win);
    add("e4 e5 f4 exf4 Nf3", book::Outcome::loss);
    add("e4 e5 f4 exf4 Bc4", book::Outcome::loss);
    add("e4 e5 f4 exf4 Bc4", book::Outcome::loss);
    const std::vector<bookctl::MatchStatistics::Line> worst = statistics.find_worst_lines(5);
    REQUIRE(worst.size() == 1);
    CHECK(worst[0].moves.to_san() == "1.e4 e5 2.f4");
    CHECK(worst[0].results == make_counts(0, 3, 0));
    CHECK(statistics.duplicate_count() == 1);
}
