#include "uci_test_driver.hpp"

using Catch::Contains;
using test::OneLineBook;
using test::UciTestDriver;

TEST_CASE("the proxy plays qualifying book moves and forwards everything else unchanged") {
    const OneLineBook sandbox;
    sandbox.write("search_output", "info  depth 1 anything\nbestmove a7a6 ponder a2a3\n");
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    CHECK_THAT(
        driver.send_and_wait("uci", "uciok"),
        Catch::StartsWith("id name Fake 1.0\nid author nobody\noption name Move Overhead type spin default 1 "
                          "min 0 max 9\noption name OwnBook type check default true\n"
                          "option name BookFile type string default my.book\n"));
    CHECK(driver.send_and_wait("position startpos\ngo wtime 9 btime 9", "bestmove") ==
          "info string book: e4 100%\ninfo depth 0 score cp 51 nodes 0 time 0 pv e2e4 c7c5\n"
          "bestmove e2e4 ponder c7c5\n");
    const std::string forwarded =
        "setoption name Move Overhead value  3\nposition startpos moves d2d4\nflip\ngo  nodes 5 odd";
    CHECK(driver.send_and_wait("position startpos moves e2e4\n" + forwarded, "bestmove") ==
          sandbox.read("search_output"));
    CHECK_THAT(sandbox.read("commands.log"), Catch::EndsWith(forwarded + '\n') && !Contains("wtime"));
}

TEST_CASE("the proxy's UCI options select the book, its mode and its depth") {
    const OneLineBook sandbox;
    sandbox.run_checked("bookctl set 'other one.book' d4=2");
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    driver.send("setoption name bookfile value other one.book");
    CHECK(driver.request_move("") == "a2a3");
    driver.send("setoption name BookMode value wide");
    CHECK(driver.request_move("") == "d2d4");
    CHECK_THAT(driver.synchronize("setoption name BookMode value wild"),
               Contains("info string BookMode") && Contains("wild"));
    CHECK(driver.request_move("") == "d2d4");
    driver.send("setoption name BookFile value my.book\nsetoption name BookDepth value 2");
    CHECK(driver.request_move("e2e4") == "c7c5");
    CHECK(driver.request_move("e2e4 c7c5") == "a2a3");
    CHECK_THAT(sandbox.read("commands.log"), !Contains("Book"));
}

TEST_CASE("a book move is reported with the opening name and the candidate moves") {
    const OneLineBook sandbox;
    sandbox.write("names.tsv", "eco\tname\tpgn\nB20\tSicilian Defense\t1. e4 c5\n");
    sandbox.run_checked("bookctl names my.book names.tsv && bookctl set my.book --at 'e4 c5' Nf3=3");
    CHECK_THAT(UciTestDriver(sandbox, sandbox.make_proxy_command())
                   .send_and_wait("position startpos moves e2e4 c7c5\ngo depth 1", "bestmove"),
               Catch::StartsWith("info string book (B20 Sicilian Defense): Nc3 80%, Nf3 20%\n"));
}

TEST_CASE("a Polyglot book is played from, and the failure to learn is reported") {
    const OneLineBook sandbox;
    sandbox.run_checked("bookctl export my.book my.bin");
    const std::string before = sandbox.read("my.bin");
    UciTestDriver driver(sandbox, sandbox.make_proxy_command("--book my.bin"));
    CHECK(driver.request_move("") == "e2e4");
    CHECK_THAT(driver.synchronize("result 0-1"), Contains("not learned"));
    CHECK(sandbox.read("my.bin") == before);
}

TEST_CASE("quit kills a hung engine, and the result before it is still learned") {
    const OneLineBook sandbox;
    sandbox.run_checked("printf 'position startpos moves e2e4 e7e5\\ngo depth 1\\nresult 0-1\\nquit\\n' | " +
                        sandbox.make_proxy_command("--patience 600", "hang"));
    CHECK(test::wait_for_engines_to_exit(sandbox));
    CHECK(sandbox.get_rating() == 6);
}

TEST_CASE("an option name that the engine also uses is forwarded to the engine") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, test::shell_quote(test::get_program_path("bookctl")) + " uci --engine " +
                                      test::shell_quote(test::get_program_path("sample_engine")));
    CHECK_THAT(driver.send_and_wait("uci", "uciok"),
               Contains("option name BookFile type") && Contains("option name bookctl BookFile type"));
    driver.send("setoption name BookFile value my.book");
    CHECK(driver.send_and_wait("position startpos\ngo depth 1", "bestmove") == "bestmove e2e4\n");
}

TEST_CASE("with a seed and no learning a match is reproducible and the book is unchanged") {
    const OneLineBook sandbox;
    sandbox.run_checked("bookctl set my.book d4=7 c4=7 Nf3=7");
    const auto play_match = [&](const std::string& seed) {
        UciTestDriver driver(sandbox, sandbox.make_proxy_command("--no-learning"));
        driver.send("setoption name BookSeed value " + seed);
        std::string moves;
        for (int game = 0; game < 20; ++game) {
            moves += driver.request_move("");
            driver.synchronize("result 0-1\nucinewgame");
        }
        return moves;
    };
    CHECK(play_match("7") == play_match("7"));
    CHECK(play_match("7") != play_match("8"));
    CHECK(sandbox.get_learned_game_count() == 0);
}

TEST_CASE("analysis, other variants and moves outside searchmoves go to the engine") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    CHECK(driver.synchronize("position startpos\ngo infinite") == "readyok\n");
    CHECK(driver.send_and_wait("stop", "bestmove") == "bestmove a2a3\n");
    CHECK(driver.request_move("", "go depth 1 searchmoves a2a3 g2g4") == "a2a3");
    CHECK(driver.request_move("", "go depth 1 searchmoves a1a8") == "a2a3");
    CHECK(driver.request_move("", "go searchmoves a2a3 e2e4 depth 1") == "e2e4");
    CHECK(driver.request_move("e2e5") == "a2a3");
    driver.send("setoption name UCI_Variant value atomic");
    CHECK(driver.request_move("") == "a2a3");
    driver.send("setoption name UCI_Variant value chess");
    CHECK(driver.request_move("", "joho go depth 1") == "e2e4");
}

TEST_CASE("a pondered move, from the book or not, waits for ponderhit or stop") {
    const std::string final_command = GENERATE("ponderhit", "stop");
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    CHECK(driver.synchronize("position startpos moves e2e4 c7c5\ngo ponder wtime 900 btime 900") ==
          "readyok\n");
    CHECK_THAT(driver.send_and_wait(final_command, "bestmove"),
               Catch::EndsWith("bestmove b1c3 ponder e7e6\n"));
    CHECK(driver.synchronize("position startpos moves e2e4 e7e5\ngo ponder wtime 900 btime 900") ==
          "readyok\n");
    CHECK(driver.send_and_wait(final_command, "bestmove") == "bestmove a2a3\n");
    CHECK(driver.synchronize("stop") == "readyok\n");
}

TEST_CASE("a book move is sent after the bestmove of the engine's previous search") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    CHECK(driver.synchronize("position startpos\ngo infinite\nstop\nposition startpos\ngo depth 1") ==
          "bestmove a2a3\ninfo string book: e4 100%\ninfo depth 0 score cp 51 nodes 0 time 0 pv e2e4 c7c5\n"
          "bestmove e2e4 ponder c7c5\nreadyok\n");
}

TEST_CASE("a book that cannot be read is reported, and the engine plays") {
    const OneLineBook sandbox;
    SECTION("missing") {
        sandbox.run_checked("rm my.book");
    }
    SECTION("not a book") {
        sandbox.write("my.book", std::string(9000, 'x'));
    }
    SECTION("corrupt") {
        sandbox.run_checked(
            "dd if=/dev/zero of=my.book bs=4096 seek=1 count=$(($(stat -c %s my.book) / 4096 - 1)) "
            "conv=notrunc");
    }
    UciTestDriver driver(sandbox, sandbox.make_proxy_command());
    CHECK_THAT(driver.synchronize("uci\nposition startpos\ngo depth 1\nresult 1-0"),
               Contains("info string the engine plays without the book") && Contains("bestmove a2a3"));
}

TEST_CASE("the proxy reports why its engine failed, exits with 3, and leaves no process") {
    const auto [fault, message] =
        GENERATE(table<std::string, std::string>({{"crash", "crashed"},
                                                  {"hang", "timed out: no `bestmove`"},
                                                  {"no-handshake", "timed out: no `uciok`"},
                                                  {"endless-line", "exceeded the output limit"}}));
    const OneLineBook sandbox;
    // The input stays open, as a GUI's does.
    const test::CommandResult result = sandbox.run(
        "mkfifo in && exec 3<>in && printf 'position startpos moves h2h3\\ngo movetime 1\\n' >&3 && " +
        sandbox.make_proxy_command("--patience 1", fault) + " <in");
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains(message));
    CHECK_THAT(result.out, Contains("info string the engine") && Contains(message));
    CHECK(test::wait_for_engines_to_exit(sandbox));
}

TEST_CASE("a missing engine exits with 3, and omitting --engine with 2") {
    const OneLineBook sandbox;
    const test::CommandResult result = sandbox.run("bookctl uci --book my.book --engine ./absent");
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("./absent"));
    CHECK(sandbox.run("bookctl uci --book my.book").status == 2);
}

TEST_CASE("a hung engine does not outlive a proxy that is killed") {
    const OneLineBook sandbox;
    sandbox.run("mkfifo in; exec 3<>in; " + sandbox.make_proxy_command("", "no-handshake") +
                " <in & until [ \"$(wc -l <pids)\" = 2 ]; do sleep 0.01; done; kill -KILL $!; wait");
    CHECK(test::wait_for_engines_to_exit(sandbox));
}

TEST_CASE("a launcher runs from any directory and quotes its arguments") {
    const OneLineBook sandbox;
    const std::string name = "it's $(touch oops) `x`";
    sandbox.run_checked(sandbox.make_proxy_command(
        "--depth 1 --option 'Move Overhead=4' --launcher engine --name " + test::shell_quote(name)));
    const test::CommandResult result = sandbox.run_checked(
        "mkdir elsewhere && cd elsewhere && printf 'uci\\nposition startpos\\ngo\\n' | ../engine");
    CHECK_THAT(result.out, Contains("id name " + name + '\n') && Contains("BookDepth type spin default 1 ") &&
                               Contains("bestmove e2e4"));
    CHECK_THAT(sandbox.read("commands.log"), Contains("Move Overhead value 4"));
    CHECK(!sandbox.exists("oops"));

    sandbox.run_checked(sandbox.make_proxy_command("--launcher engine"));
    CHECK(sandbox.run(sandbox.make_proxy_command("--launcher my.book")).status == 2);
    CHECK(sandbox.get_rating() == 7);
}

TEST_CASE("the time budget counts from the end of the book, and reads the opponent's clock") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, sandbox.make_proxy_command("--time-budget --time-margin 0"));
    const auto get_forwarded_go = [&](const std::string& moves, const std::string& clocks) {
        driver.request_move("e2e4 c7c5" + moves, "go " + clocks);
        const std::string command_log = sandbox.read("commands.log");
        return command_log.substr(command_log.rfind("go "));
    };
    sandbox.write("search_output", "bestmove h2h3 ponder h7h6\n");
    driver.request_move("", "go wtime 7200000 btime 7200000 movestogo 40");
    driver.request_move("e2e4 c7c5", "go wtime 7200000 btime 7200000 movestogo 39");
    std::string moves = " b1c3 a7a6";
    for (const char* next_moves : {" a2a3 b7b6", " b2b3 d7d6", " d2d3 g7g6"}) {
        CHECK(get_forwarded_go(moves, "wtime 7000000 btime 7000000 movestogo 35") == "go movetime 20000\n");
        moves += next_moves;
    }
    CHECK(get_forwarded_go(moves, "wtime 7000000 btime 6900000 movestogo 34") == "go movetime 160000\n");
    CHECK(get_forwarded_go(moves + " h2h3 h7h6", "wtime 7000000 btime 6800000 movestogo 33") ==
          "go movetime 90000\n");
    CHECK(get_forwarded_go(moves, "nodes 7") == "go nodes 7\n");
}

TEST_CASE("an engine that overruns its time budget is stopped") {
    const OneLineBook sandbox;
    UciTestDriver driver(sandbox, sandbox.make_proxy_command("--time-budget", "ignore-movetime"));
    CHECK(driver.request_move("h2h3 h7h6", "go wtime 4000 btime 4000") == "a2a3");
}
