#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("the summary counts games by status, and skipped ones by error") {
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::repeat_text(test::make_pgn_game("1. e4 e5"), 3) +
                               test::make_pgn_game("1. d4") + test::make_pgn_game("1. e4 e4") +
                               test::make_pgn_game("1. e4 e5 2. Nc3 Nc6 3. Ne2"));
    const test::CommandResult result = sandbox.run_checked("bookctl import a.book a.pgn --min-length 2");
    CHECK(result.out ==
          "1 game counted, 2 repeated, 1 filtered, 2 skipped\n  illegal move: 1\n  ambiguous move: 1\n"
          "a.book: 2 moves in 2 positions\n");
    CHECK(result.err ==
          "a.pgn:49: 1...e4 is illegal; game skipped\na.pgn:59: 3.Ne2 is ambiguous (Nce2 or Nge2); game "
          "skipped\n");
}

TEST_CASE("diagnostics have the file and line, in a long file and with any line ending") {
    const std::string line_end = GENERATE("\n", "\r\n", "\r");
    const std::string block =
        test::repeat_text(test::generate_random_pgn(0, 1), 99) + test::make_pgn_game("1. e5");
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::replace_text(test::repeat_text(block, 30), "\n", line_end));
    sandbox.write("b.pgn", test::make_pgn_game("1. e5"));
    std::string expected;
    for (int i = 1; i <= 30; ++i)
        expected += "a.pgn:" + std::to_string(1000 * i - 1) + ": 1.e5 is illegal; game skipped\n";
    expected += "b.pgn:9: 1.e5 is illegal; game skipped\n";
    CHECK(sandbox.run_checked("bookctl import a.book a.pgn b.pgn --all-faults").err == expected);
    CHECK(sandbox.run_checked("bookctl learn a.book a.pgn b.pgn --both --all-faults").err == expected);

    const std::vector<std::string> error_lines =
        test::split_lines(sandbox.run_checked("bookctl import a.book a.pgn").err);
    CHECK(error_lines.size() < 30);
    CHECK_THAT(error_lines.back(), Catch::Contains("--all-faults"));
}

TEST_CASE("a terminal gets a progress bar with rate and remaining time, and a pipe gets none") {
    const test::Sandbox sandbox;
    sandbox.run_checked("cp " + test::get_sample_games_path() + " a.pgn");
    CHECK_THAT(
        sandbox.run_checked("script -qec 'bookctl import a.book a.pgn a.pgn' /dev/null").out,
        Catch::Contains("█") && Catch::Contains("%") && Catch::Contains("/s") && Catch::Contains(" left"));
    CHECK(sandbox.run_checked("bookctl import b.book a.pgn").err.empty());
}
