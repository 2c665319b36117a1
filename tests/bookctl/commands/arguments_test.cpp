#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("integer options are decimal, also with leading zeros") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book e4=7");
    CHECK(sandbox.run_json("pick a.book --count 010")["picks"].size() == 10);
    CHECK(sandbox.run_json("pick a.book --count 09")["picks"].size() == 9);
    for (const std::string value : {"0x10", "1e3", "2.5", "''", "0", "100000001"}) {
        const test::CommandResult result = sandbox.run("bookctl pick a.book --count " + value);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, Catch::Contains("--count") && Catch::Contains("1 to 100000000"));
    }
    test::check_command_fails(sandbox, "bookctl diff a.book a.book --limit 9223372036854775808", 2,
                              "9223372036854775808");
}

TEST_CASE("a choice ignores case, and the last of a repeated option applies") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book e4=7");
    CHECK(sandbox.run_json("show a.book --mode fun --mode WIDE")["mode"] == "wide");
    test::check_command_fails(sandbox, "bookctl show a.book --mode 1", 2, "tournament");
}

TEST_CASE("conflicting or incomplete options are usage errors that name both options") {
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::make_pgn_game("1. e4"));
    sandbox.run_checked("bookctl set a.book e4=7");
    for (const auto& [arguments, first_name, second_name] : std::vector<std::array<std::string, 3>>{
             {"add a.book a.pgn --line e4", "FILE", "--line"},
             {"add a.book a.pgn --at e4", "--at", "--line"},
             {"learn a.book a.pgn --result 1-0", "--result", "--line"},
             {"learn a.book a.pgn --both --player Alpha", "--both", "--player"}}) {
        const test::CommandResult result = sandbox.run("bookctl " + arguments);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, Catch::Contains(first_name) && Catch::Contains(second_name));
    }
}
