#include "engine/uci/response_timer.hpp"

#include <catch2/catch.hpp>
#include <thread>

using namespace std::chrono_literals;

TEST_CASE("a ResponseTimer with a timeout of 0 expires only if the search has no time left") {
    const auto [command, expected] = GENERATE(table<std::string, bool>({
        {"go movetime 0", true},
        {"go wtime -5 btime 999999", true},
        {"go wtime 999999 btime 0", false},
        {"go wtime 999999 movetime 0", false},
        {"go depth 9", false},
        {"go ponder wtime 0", false},
        {"go infinite movetime 0", false},
    }));
    CAPTURE(command);
    bookctl::ResponseTimer timer(0ms);
    timer.expect_best_move(bookctl::uci::read_go(command), book::Color::white);
    CHECK(timer.has_expired() == expected);
}

TEST_CASE("a ResponseTimer keeps its earliest response deadline until it is cleared") {
    bookctl::ResponseTimer timer(1h);
    timer.expect_within(0ms);
    timer.expect_response();
    CHECK(timer.has_expired());
    timer.clear();
    timer.expect_response();
    CHECK_FALSE(timer.has_expired());
    timer.set_max_duration(0ms);
    timer.expect_response();
    CHECK(timer.has_expired());
}

TEST_CASE("a ResponseTimer allows one millisecond per node, and each score restarts it") {
    bookctl::ResponseTimer timer(0ms);
    timer.expect_score(1);
    std::this_thread::sleep_for(2ms);
    CHECK(timer.has_expired());
    timer.expect_score(INT64_MAX);
    CHECK_FALSE(timer.has_expired());
}
