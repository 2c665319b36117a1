#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("each filter selects the matching games or moves") {
    const test::Sandbox sandbox;
    // clang-format off
    sandbox.write("a.pgn",
        test::make_pgn_game("1. a3 a6", "1-0", {{"White", "Réti, R"}, {"WhiteElo", "2600"}, {"BlackElo", "2500"}, {"Date", "2020.05.17"},
                                           {"TimeControl", "60+0"}, {"Termination", "Normal"}}) +
        test::make_pgn_game("1. b3 b6 2. e4", "1-0", {{"Black", "R\xe9ti,R"}, {"WhiteElo", "2000"}, {"BlackElo", "2600"}, {"Date", "2020.??.??"},
                                                 {"TimeControl", "180+2"}, {"Termination", "Time forfeit"}}) +
        test::make_pgn_game("1. c3 c6 2. e4 e5", "1-0", {{"WhiteElo", "?"}, {"Date", "2021-01-01"}, {"TimeControl", "40/7200:3600"},
                                                    {"Termination", "adjudication"}}) +
        test::make_pgn_game("1. d3", "*", {{"Date", "????.??.??"}}));
    const std::map<std::string, std::string> first_moves_by_filter = {
        {"--min-elo 2500", "a3"}, {"--min-elo 2000", "a3b3"}, {"--max-elo 2600", "a3b3"},
        {"--since 2020", "a3b3c3"}, {"--since 2020-05-17", "a3c3"}, {"--since 2020.05.18", "c3"}, {"--until 2020", "a3b3"},
        {"--until 2020-05", "a3"}, {"--player 'réti, r'", "a3"}, {"--player Alpha --player 'Réti, R'", "a3b3c3d3"},
        {"--player Alpha --max-elo 2000", "b3"}, {"--side black", ""}, {"--time-control bullet", "a3"},
        {"--time-control blitz,classical", "b3c3"}, {"--time-control 180+2", "b3"}, {"--termination normal,adjudication", "a3c3"},
        {"--termination time", "b3"}, {"--min-length 3", "b3c3"}, {"--max-length 2", "a3d3"}};
    // clang-format on
    for (const auto& [filter, expected] : first_moves_by_filter) {
        INFO(filter);
        sandbox.run_checked("rm -f a.book && bookctl import a.book a.pgn " + filter);
        const test::Json moves = test::get_shown_field(sandbox, "a.book", "games");
        std::string actual;
        for (const auto& move : moves.items()) actual += move.key();
        CHECK(actual == expected);
    }

    const test::Json report = sandbox.run_json("import b.book a.pgn --player 'Réti, R'");
    CHECK(std::vector<int>{report["games"], report["filtered"], report["moves"]} == std::vector{2, 2, 2});
    CHECK(test::get_shown_field(sandbox, "b.book --at b3", "losses") == test::Json{{"b6", 1}});
    CHECK(sandbox.run_json("import b.book a.pgn")["games"] == 4);

    test::check_command_fails(sandbox, "bookctl import b.book a.pgn --since 2020-13", 2, "not a date");
    test::check_command_fails(sandbox, "bookctl import b.book a.pgn --time-control quick", 2, "quick");
    test::check_command_fails(sandbox, "bookctl import b.book a.pgn --min-elo 3000", 3, "4 filtered");
}
