#include <catch2/catch.hpp>

#include "support/books.hpp"
#include "support/games.hpp"
#include "support/reports.hpp"

namespace {

struct LearningFixture {
    test::Sandbox sandbox;
    std::filesystem::path file = test::create_example_book(sandbox / "a.book");

    /// Returns the PGN of a game that Alpha loses with the line of the manual's example.
    static std::string make_lost_game(int round, test::TagValues tags = {}) {
        tags["Round"] = std::to_string(round);
        return test::make_pgn_game("1. e4 c5 2. Nc3 e6 3. f4 d5 4. Nf3", "0-1", tags);
    }
    test::Json learn_games(const std::string& games, const std::string& options = "--player Alpha") const {
        sandbox.write("match.pgn", games);
        return sandbox.run_json("learn a.book match.pgn " + options);
    }
    [[nodiscard]] std::string get_ratings() const {
        return test::get_ratings_along(book::Book(file), test::kExampleLine);
    }
};

}  // namespace

TEST_CASE_METHOD(LearningFixture, "learn prints what changed, and a dry run changes nothing") {
    sandbox.write("match.pgn", make_lost_game(1));
    const std::string changes = "1.e4  7 → 6\n2.Nc3  6 → 5\n3.f4  6 → 5\n";
    const std::string before = sandbox.read("a.book");
    CHECK_THAT(sandbox.run_checked("bookctl learn a.book match.pgn --player Alpha --dry-run").out,
               Catch::StartsWith(changes));
    CHECK((sandbox.read("a.book") == before));
    CHECK_THAT(sandbox.run_checked("bookctl learn a.book match.pgn --player Alpha").out,
               Catch::StartsWith(changes));
    CHECK(get_ratings() == "6 5 5");
}

TEST_CASE_METHOD(LearningFixture, "the learner is the one name in every game, or else the names are listed") {
    sandbox.write("match.pgn", make_lost_game(1));
    test::check_command_fails(sandbox, "bookctl learn a.book match.pgn", 2, "\"Beta\"");
    test::check_command_fails(sandbox, "bookctl learn a.book match.pgn --player Gamma", 2, "\"Alpha\"");
    sandbox.write("match.pgn",
                  make_lost_game(1) + make_lost_game(2, {{"White", "Gamma"}, {"Black", "Delta"}}));
    test::check_command_fails(sandbox, "bookctl learn a.book match.pgn", 2, "\"Delta\"");

    CHECK(learn_games(make_lost_game(1) + make_lost_game(2, {{"White", "Gamma"}, {"Black", "Alpha"}}),
                      "--all-moves")["games"] == 2);
    CHECK(get_ratings() == "6 5 5");
    CHECK(test::get_shown_field(sandbox, "a.book --at e4", "rating") == test::Json{{"c5", 1}});
}

TEST_CASE_METHOD(LearningFixture, "a game is learned once for each side, however often it is given") {
    CHECK(learn_games(make_lost_game(1) + make_lost_game(1))["games"] == 1);
    CHECK(learn_games(make_lost_game(1))["games"] == 0);
    CHECK(learn_games(make_lost_game(1), "--both")["games"] == 1);
    CHECK(get_ratings() == "6 5 5");
    CHECK(learn_games(make_lost_game(1) + make_lost_game(2))["games"] == 1);
    CHECK(get_ratings() == "5 4 4");
}

TEST_CASE_METHOD(LearningFixture, "an incomplete game at the end of a file is learned once it is complete") {
    const std::string next_game = test::replace_text(make_lost_game(2), "e6", "{book} e6");
    for (std::size_t written_size = 0; written_size < next_game.rfind("0-1") + 3;
         written_size += written_size < 100 ? 9 : 1) {
        INFO(next_game.substr(0, written_size));
        const test::Json report = learn_games(make_lost_game(1) + next_game.substr(0, written_size));
        REQUIRE(std::vector<int>{report["games"], report["skipped"]} ==
                std::vector{written_size == 0 ? 1 : 0, 0});
    }
    CHECK(learn_games(make_lost_game(1) + next_game)["games"] == 1);
}

TEST_CASE_METHOD(LearningFixture, "an abnormally terminated game is not learned, but an adjudicated one is") {
    std::string games =
        test::make_pgn_game("1. e4", "*") + test::make_pgn_game("1. e4 c5 {Black wins on time}", "0-1");
    for (const char* termination :
         {"time forfeit", "abandoned", "stalled connection", "illegal move", "adjudication"})
        games += make_lost_game(1, {{"Site", termination}, {"Termination", termination}});
    const test::Json report = learn_games(games);
    CHECK(report["games"] == 1);
    CHECK(report["not_played_out"] == 6);
    CHECK(get_ratings() == "6 5 5");
}

TEST_CASE_METHOD(LearningFixture, "learn accepts the filters of import") {
    const std::string games = make_lost_game(1, {{"Date", "2020.01.01"}}) + make_lost_game(2);
    CHECK(learn_games(games, "--player Alpha --since 2024")["filtered"] == 1);
    CHECK(learn_games(games)["games"] == 1);
}

TEST_CASE_METHOD(LearningFixture,
                 "each live game marks one PGN game with the same opening moves as a duplicate") {
    sandbox.run_checked("bookctl learn a.book --line 'e4 c5 Nc3 e6 f4' --side white --result 0-1");
    CHECK(learn_games(test::make_pgn_game(test::kExampleLine, "1/2-1/2") +
                      test::make_pgn_game("1. d4", "0-1"))["games"] == 2);
    CHECK(learn_games(make_lost_game(1))["games"] == 0);
    CHECK(get_ratings() == "6 5 5");
    CHECK(learn_games(make_lost_game(1) + make_lost_game(2))["games"] == 1);
    CHECK(get_ratings() == "5 4 4");
}

TEST_CASE_METHOD(LearningFixture, "forget removes all games, those of a line, or those since a date") {
    const std::string games = make_lost_game(1, {{"Date", "2020.01.01"}}) + make_lost_game(2) +
                              test::make_pgn_game("1. e4 e5", "0-1");
    learn_games(games);
    CHECK(get_ratings() == "4 4 4");
    CHECK(sandbox.run_json("forget a.book --line 'e4 e5'")["games"] == 1);
    CHECK(get_ratings() == "5 4 4");
    CHECK(sandbox.run_json("forget a.book --since 2024-03-15")["games"] == 1);
    CHECK(get_ratings() == "6 5 5");
    CHECK(sandbox.run_json("forget a.book")["games"] == 1);
    CHECK(get_ratings() == "7 6 6");
    CHECK(learn_games(games)["games"] == 3);
}

TEST_CASE_METHOD(LearningFixture,
                 "undo reverses commands one at a time, keeps live games and stops at an import") {
    sandbox.write("other.pgn", test::make_pgn_game("1. h4"));
    sandbox.run_checked("bookctl import a.book other.pgn");
    learn_games(make_lost_game(1));
    sandbox.run_checked(
        "bookctl set a.book e4=5 && bookctl learn a.book --line 'e4 c5 Nc3' --side white --result 0-1");
    CHECK(get_ratings() == "4 4 5");
    sandbox.run_checked("bookctl undo a.book");
    CHECK(get_ratings() == "5 4 5");
    sandbox.run_checked("bookctl undo a.book");
    CHECK(get_ratings() == "6 5 6");
    test::check_command_fails(sandbox, "bookctl undo a.book", 1, "import");

    const std::vector<std::string> log = test::split_lines(sandbox.run_checked("bookctl log a.book").out);
    REQUIRE(log.size() == 7);
    CHECK_THAT(log[3], Catch::Contains("import") && Catch::EndsWith("1 game counted"));
    CHECK_THAT(log[5], Catch::Contains("e4=5") && Catch::EndsWith("(undone)"));
    CHECK_THAT(log[6], Catch::EndsWith("1 game learned live"));
}

TEST_CASE_METHOD(LearningFixture, "after an undo, a live game is applied to the restored base") {
    sandbox.run_checked(
        "bookctl set a.book --at 'e4 c5' Nc3=7.5 && bookctl learn a.book --line 'e4 c5 Nc3' --side white "
        "--result 1-0"
        " && bookctl undo a.book");
    CHECK(get_ratings() == "7.5 7 6");
}

TEST_CASE_METHOD(LearningFixture,
                 "with --under, commands read the lower layer and learn into the top layer") {
    sandbox.write("match.pgn", make_lost_game(1));
    sandbox.run_checked(
        "bookctl set top.book --at d4 d5=7 && bookctl learn top.book match.pgn --player Alpha --under "
        "a.book");
    CHECK(get_ratings() == "7 6 6");
    CHECK(test::get_shown_field(sandbox, "top.book --under a.book", "rating")["e4"] == 6);
    CHECK(sandbox.run_checked("bookctl pick top.book --under a.book --min-rating 7 --plies 2").out ==
          "d2d4 d7d5\n");
    CHECK(sandbox.run_json("export top.book a.bin --under a.book --min-rating 7")["moves"] == 3);
}
