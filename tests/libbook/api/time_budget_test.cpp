#include <catch2/catch.hpp>

#include "book/book.h"
#include "book/book.hpp"
#include "support/property.hpp"

namespace {

using namespace std::chrono_literals;

/// Returns a situation with ample clock time, at the published time control of 40 moves in two hours.
book::TimeSituation make_situation(std::chrono::milliseconds opponent_time, bool expected = false,
                                   int moves_out_of_book = 9) {
    return {.clock = {100min, 0s, 20},
            .average = 3min,
            .opponent_time = opponent_time,
            .expected = expected,
            .moves_out_of_book = moves_out_of_book};
}

double compute_budget_seconds(const book::TimeSituation& situation, const std::string& fen = "startpos") {
    return std::chrono::duration<double>(time_budget(book::Game::parse(fen, "").position(), situation))
        .count();
}

}  // namespace

TEST_CASE("the time budget follows the opponent's time by the rules of Blondie25") {
    CHECK(compute_budget_seconds(make_situation(2min, true)) == 110);
    CHECK(compute_budget_seconds(make_situation(25s, true)) == 20);
    CHECK(compute_budget_seconds(make_situation(179s)) == 239);
    CHECK(compute_budget_seconds(make_situation(3min)) == 300);
    CHECK(compute_budget_seconds(make_situation(5min)) == 420);
    CHECK(compute_budget_seconds(make_situation(301s)) == 541);
    CHECK(compute_budget_seconds(make_situation(8min)) == 720);
    CHECK(compute_budget_seconds(make_situation(8min, true)) == 470);
    CHECK(compute_budget_seconds(make_situation(9min)) == 720);
    CHECK(compute_budget_seconds(make_situation(9min, true)) == 720);
}

TEST_CASE("only Black gets more time when it has less material") {
    CHECK(compute_budget_seconds(make_situation(1min), "1n2k3/p7/8/8/8/8/PP6/1N2K3 b - - 0 20") == 180);
    CHECK(compute_budget_seconds(make_situation(1min), "4k3/pp6/8/8/8/8/PP6/1N2K3 b - - 0 20") == 360);
    CHECK(compute_budget_seconds(make_situation(9min), "4k3/p7/8/8/8/8/PP6/1N2K3 b - - 0 20") == 600);
    CHECK(compute_budget_seconds(make_situation(1min), "1n2k3/pp6/8/8/8/8/P7/4K3 w - - 0 20") == 120);
}

TEST_CASE("the first moves out of book are quick, and Black's fourth and forty-first are long") {
    const std::string unequal_board = "4k3/p7/8/8/8/8/PP6/1N2K3 ";
    CHECK(compute_budget_seconds(make_situation(9min, false, 3), unequal_board + "b - - 0 20") == 20);
    CHECK(compute_budget_seconds(make_situation(1min, false, 4), "4k3/8/8/8/8/8/8/4K3 b - - 0 20") == 600);
    CHECK(compute_budget_seconds(make_situation(1min, false, 4), unequal_board + "w - - 0 20") == 120);
    CHECK(compute_budget_seconds(make_situation(1min, false, 2), unequal_board + "b - - 0 41") == 480);
    CHECK(compute_budget_seconds(make_situation(1min), unequal_board + "w - - 0 41") == 120);
}

TEST_CASE("a budget that exceeds the available time is replaced by an equal division of it") {
    book::TimeSituation situation = make_situation(1min);
    situation.clock = {300s, 0s, 10};
    CHECK(compute_budget_seconds(situation) == 120);
    situation.clock.left = 290s;
    CHECK(compute_budget_seconds(situation) == 29);
    situation.clock = {100s, 0s, 2};
    CHECK(compute_budget_seconds(situation) == 50);
}

TEST_CASE("every duration of the budget scales with the time control") {
    CHECK(book::average_move_time({2h, 0s, 40}) == 3min);
    CHECK(book::average_move_time({80s, 1s, 0}) == 3s);
    book::TimeSituation situation = make_situation(4s);
    situation.average = 3s;
    CHECK(compute_budget_seconds(situation) == 6);
}

TEST_CASE("the time budget never loses on time, whatever the opponent does") {
    test::check_property(1000, [] {
        const auto generate_int = [](int min, int max) {
            return *rc::gen::resize(100, rc::gen::inRange(min, max + 1));
        };
        const std::chrono::milliseconds period(generate_int(10'000, 7'200'000) / generate_int(1, 2));
        const int moves_per_period = generate_int(0, 1) * generate_int(1, 60);
        book::TimeSituation situation{
            .clock = {period, std::chrono::milliseconds(generate_int(0, 1) * generate_int(0, 30'000)),
                      moves_per_period},
            .margin = 5ms};
        situation.average = average_move_time(situation.clock);
        const book::Position black = book::Game::parse("4k3/p7/8/8/8/8/PP6/1N2K3 b - - 0 20", "").position();
        for (book::ChessClock& clock = situation.clock; situation.moves_out_of_book <= 150;
             ++situation.moves_out_of_book) {
            situation.opponent_time = situation.average * generate_int(0, 50) / 10;
            situation.expected = generate_int(0, 1) == 1;
            clock.left -=
                time_budget(generate_int(0, 1) == 1 ? black : book::Position(), situation) + situation.margin;
            RC_ASSERT(clock.left.count() > 0);
            clock.left += clock.increment;
            if (moves_per_period != 0 && --clock.moves_to_go == 0)
                clock = {clock.left + period, clock.increment, moves_per_period};
        }
    });
}

TEST_CASE("C: book_time_budget returns the budget, or -1 for invalid input") {
    book_clock clock{6'000'000, 0, 180'000, 0, 60'000, 20, 4, 0};
    CHECK(book_time_budget(nullptr, nullptr, &clock) == 120'000);
    CHECK(book_time_budget(nullptr, "e4", &clock) == 600'000);
    CHECK(book_time_budget(nullptr, "e5", &clock) == -1);
    CHECK(book_time_budget(nullptr, nullptr, nullptr) == -1);
    clock.average = 0;
    CHECK(book_time_budget(nullptr, nullptr, &clock) == -1);
    CHECK_THAT(book_last_error(), Catch::Contains("average"));
}
