#include "engine/match/adjudication.hpp"

#include <catch2/catch.hpp>

TEST_CASE("a game is adjudicated only if enough consecutive scores agree") {
    const auto get_result = [](int ply_count, const std::vector<int>& scores,
                               const bookctl::AdjudicationRules& rules = {}) {
        return adjudicate_game(rules, ply_count, scores).value_or(bookctl::GameEnd{}).result;
    };
    CHECK(get_result(30, std::vector(6, -600)) == book::Result::black_wins);
    CHECK(get_result(30, std::vector(6, 600)) == book::Result::white_wins);
    CHECK(get_result(30, std::vector(5, 600)) == book::Result::unknown);
    CHECK(get_result(30, {900, 900, 900, 599, 900, 900}) == book::Result::unknown);
    CHECK(get_result(30, std::vector(6, 600), {.resign_threshold = 0}) == book::Result::unknown);
    CHECK(get_result(79, std::vector(10, 10)) == book::Result::unknown);
    CHECK(get_result(80, std::vector(10, 10)) == book::Result::draw);
    CHECK(get_result(400, {200}) == book::Result::draw);
}
