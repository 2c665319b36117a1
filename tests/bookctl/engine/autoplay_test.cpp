#include <catch2/catch.hpp>

#include "command_fixtures.hpp"

TEST_CASE("autoplay learns that a line loses, and its games are not learned again from its PGN") {
    const test::Sandbox sandbox;
    sandbox.run_checked(
        "bookctl set a.book f3=7 && bookctl set a.book --at 'f3 e5' g4=7 && bookctl set b.book --at f3 e5=7");
    const test::Json report = sandbox.run_json(
        "autoplay a.book --opponent-book b.book --side white --games 2 --nodes 500 --opponent-elo 2000 --pgn "
        "out.pgn" +
        test::kStockfishOptions);
    CHECK(report["losses"] == 2);
    CHECK(report["performance"] == 1600);
    CHECK(report["worst_lines"][0]["line"] == "1.f3");
    CHECK(test::find_shown_move(sandbox, "f3 e5", "g4")["rating"] == 5);
    CHECK(sandbox.run_checked("pgn-extract -s --checkmate out.pgn | grep -c '^.Result .0-1'").out == "2\n");
    const std::string white =
        sandbox.run_checked("sed -n 's/^.White \"\\(.*\\)\".$/\\1/p' out.pgn | head -1 | tr -d '\\n'").out;
    CHECK(sandbox.run_json("learn a.book out.pgn --player " + test::shell_quote(white))["learned_live"] == 2);
    CHECK(sandbox.run("bookctl autoplay a.book --games 1 --pgn out.pgn" + test::kStockfishOptions).status ==
          2);
    CHECK(sandbox.run_json("show b.book --at f3")["moves"][0]["rating"] == 7);
}

TEST_CASE("autoplay alternates colors and writes legal games, with or without a clock") {
    const std::string limit = GENERATE("--nodes 100 --jitter 50", "--clock 100+0.1 --nodes 100");
    const test::Sandbox sandbox;
    test::import_queen_blunder(sandbox);
    const test::Json report = sandbox.run_json("autoplay a.book --no-learn --games 4 --pgn out.pgn " + limit +
                                               test::kStockfishOptions + " --threads 2");
    CHECK(report["games"] == 4);
    CHECK(sandbox.run_checked("pgn-extract -s --nobadresults out.pgn | grep -c '^.White .*(a)'").out ==
          "2\n");
    CHECK(sandbox.run_checked("pgn-extract -s --nobadresults out.pgn | grep -c '^.Black .*(a)'").out ==
          "2\n");
    CHECK(test::find_shown_move(sandbox, "", "e4")["rating"] ==
          test::find_shown_move(sandbox, "", "e4")["base"]);
}

TEST_CASE("autoplay does not learn a game lost on time") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book e4=5");
    sandbox.write(
        "slow.sh",
        "while read -r token _; do case $token in uci) echo uciok;; isready) echo readyok;; go) sleep "
        "0.1; echo bestmove e7e5;; esac; done\n");
    CHECK(sandbox.run_json(
              "autoplay a.book --games 1 --threads 1 --clock 0.01 --pgn out.pgn --engine 'sh slow.sh'")
              ["wins"] == 1);
    CHECK_THAT(sandbox.read("out.pgn"), Catch::Contains("[Termination \"time forfeit\"]"));
    CHECK(test::find_shown_move(sandbox, "", "e4")["rating"] == 5);
}
