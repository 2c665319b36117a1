#include <catch2/catch.hpp>

#include "engine/match/match.hpp"
#include "support/books.hpp"

using namespace std::chrono_literals;

TEST_CASE("a time control is seconds with an optional increment") {
    CHECK(bookctl::TimeControl::parse("60").base == 60s);
    CHECK(bookctl::TimeControl::parse("60").increment == 0s);
    CHECK(bookctl::TimeControl::parse("0.5+0.1").base == 500ms);
    CHECK(bookctl::TimeControl::parse("0.5+0.1").increment == 100ms);
}

TEST_CASE("a malformed or out-of-range time control is rejected") {
    const std::string text =
        GENERATE("", "0", "-1", "1+", "+", "1+-1", "1+1+1", "1s", "nan", "1+inf", "86401");
    CAPTURE(text);
    CHECK(test::get_error_code([&] { bookctl::TimeControl::parse(text); }) ==
          book::ErrorCode::invalid_argument);
}
