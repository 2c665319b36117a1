#include "storage/transaction.hpp"
#include "uci_test_driver.hpp"

using Catch::Contains;
using test::OneLineBook;
using test::UciTestDriver;

namespace {

/// Requests White's three book moves.
void play_book_line(UciTestDriver& driver) {
    for (const char* moves : {"", "e2e4 c7c5", "e2e4 c7c5 b1c3 e7e6"}) driver.request_move(moves);
}

constexpr const char* kOutOfBook = "e2e4 c7c5 b1c3 e7e6 f2f4 d7d5";

}  // namespace

TEST_CASE("a result line is stored by the next readyok, and the game is not learned again from PGN") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    play_book_line(driver);
    SECTION("the game ended with the proxy's book move") {}
    SECTION("the GUI never played the engine's last move") {
        driver.request_move(kOutOfBook);
    }
    SECTION("the opponent did not play the pondered move") {
        driver.request_move("e2e4 c7c5 b1c3 e7e6 f2f4 h7h6", "go ponder wtime 900 btime 900\nstop");
    }
    driver.synchronize("result 0-1 {White quit}");
    CHECK(sandbox.get_rating() == 6);
    CHECK(sandbox.get_rating("e4 c5 Nc3 e6") == 5);
    CHECK(sandbox.get_rating("e4") == 7);

    driver.synchronize("result 0-1\nucinewgame");
    sandbox.write("game.pgn",
                  "[White \"Us\"]\n[Black \"They\"]\n[Result \"0-1\"]\n\n1. e4 c5 2. Nc3 e6 3. f4 d5 0-1\n");
    CHECK(sandbox.run_json("learn my.book game.pgn --player Us")["learned_live"] == 1);
    CHECK(sandbox.get_rating() == 6);
}

TEST_CASE("without a result line only a mate score in the last search is learned") {
    const auto [infos, rating] = GENERATE(table<std::string, double>({
        {"info score mate 3 pv a2a3\n", 7.5},
        {"info score mate -3 pv a2a3\n", 6},
        {"info score cp -2500 pv a2a3\n", 7},
        {"info score mate -3 pv a2a3\ninfo score cp -900 pv a2a3\n", 7},
        {"info multipv 1 score cp 0 pv a2a3\ninfo multipv 2 score mate -1 pv g2g4\n", 7},
        {"info score mate -3 lowerbound pv a2a3\n", 7},
    }));
    const OneLineBook sandbox;
    sandbox.write("search_output", infos + "bestmove a2a3\n");
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    driver.request_move(kOutOfBook);
    driver.synchronize("ucinewgame");
    CHECK(sandbox.get_rating() == rating);
}

TEST_CASE("a mate score is learned when the game ends, but not after a takeback or an unknown result") {
    const auto [next_commands, games] = GENERATE(table<std::string, int>({
        {"", 1},
        {"position startpos\ngo depth 1", 1},
        {"position startpos moves e2e4 c7c5\ngo depth 1", 0},
        {"result *", 0},
    }));
    const OneLineBook sandbox;
    sandbox.write("search_output", "info score mate -3 pv a2a3\nbestmove a2a3\n");
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    driver.request_move(kOutOfBook);
    driver.send(next_commands + "\nquit");
    driver.wait_for_exit();
    CHECK(sandbox.get_learned_game_count() == games);
}

TEST_CASE("a checkmate on the board is learned, unless it is only pondered, analyzed or annotated") {
    const std::string before = "e2e4 c7c5 d1h5 a7a6 f1c4 a6a5";
    const OneLineBook sandbox;
    sandbox.write("search_output", "bestmove a6a5\n");
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    driver.request_move("e2e4");
    driver.request_move("e2e4 c7c5 d1h5 a7a6 f1c4");
    const std::string mate = "position startpos moves " + before + " h5f7\n";
    double rating = 7;
    SECTION("sent without go") {
        driver.send(mate);
        rating = 6;
    }
    SECTION("pondered") {
        driver.send_and_wait(mate + "go ponder wtime 900 btime 900\nstop", "bestmove");
    }
    SECTION("analyzed") {
        driver.send_and_wait(mate + "go infinite\nstop", "bestmove");
    }
    SECTION("annotated") {
        sandbox.write("search_output", "bestmove a2a3\n");
        driver.request_move(before);
        driver.send(mate);
    }
    driver.synchronize("ucinewgame");
    CHECK(sandbox.get_rating("e4") == rating);
    CHECK(sandbox.get_rating() == 7);
}

TEST_CASE("learning that waits for another writer delays no move and completes at quit") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox,
                         "sh -c 'echo $$ >proxy.pid; exec \"$@\"' - " + sandbox.make_proxy_command());
    {
        book::Store store(sandbox / "my.book", book::Store::Access::write);
        const book::Transaction other(store, book::Transaction::Kind::unlogged);
        play_book_line(driver);
        CHECK_THAT(driver.synchronize("result 0-1"), Contains("another writer"));
        CHECK(driver.request_move("") == "e2e4");
        driver.send("result 0-1\nquit");
        CHECK(test::wait_for_engines_to_exit(sandbox));
        sandbox.run_checked("kill -TERM $(cat proxy.pid)");
    }
    driver.wait_for_exit();
    CHECK(sandbox.get_rating() == 5);
}

TEST_CASE("the sample engine plays from its book, finds a mate, and learns from it") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, test::shell_quote(test::get_program_path("sample_engine")) + " my.book");
    CHECK(driver.request_move("") == "e2e4");
    CHECK(driver.request_move("", "go infinite searchmoves h2h3\nisready\nstop") == "h2h3");
    CHECK_THAT(driver.request_move("e2e4 c7c5 d1h5 a7a6 f1c4 a6a5", "go depth 3"), Catch::EndsWith("f7"));
    driver.synchronize("ucinewgame");
    CHECK(sandbox.get_rating() == 7.5);
}

TEST_CASE("whole games under xboard are learned live by both engines, and not again from its PGN") {
    const OneLineBook sandbox;
    sandbox.run_checked(
        "cp my.book sample.book && bookctl uci --book my.book --engine stockfish --name Proxy --launcher "
        "proxy");
    // Limit the depth, so that a slow machine loses no game on time.
    sandbox.run_checked(test::shell_quote(test::get_source_path("tests/support/xboard_match.sh")) +
                        " ./proxy 'sample_engine sample.book' 2 match.pgn -depth 3 -tc 10");
    INFO(sandbox.read("match.pgn"));
    CHECK(sandbox.run_checked("pgn-extract -s --checkmate match.pgn | grep -c '^.Result'").out == "2\n");
    // xboard does not wait for its engines to end.
    CHECK(test::wait_until([&] {
        return sandbox.get_learned_game_count() == 2 &&
               sandbox.run_json("info sample.book")["learned_games"] == 2;
    }));
    for (const char* arguments :
         {"my.book match.pgn --player Proxy", "sample.book match.pgn --player Sample"}) {
        const test::Json report = sandbox.run_json(std::string("learn ") + arguments);
        CHECK(report["learned_live"] == 2);
        CHECK(report["games"] == 0);
    }
    CHECK(sandbox.get_rating() == 7.5);
    CHECK(sandbox.run_json("show sample.book")["moves"][0]["rating"] == 6);
}
