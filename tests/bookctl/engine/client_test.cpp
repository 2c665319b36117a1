#include "engine/uci/client.hpp"

#include <sys/wait.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <future>

#include "book/chess/notation.hpp"
#include "fake_engine.hpp"
#include "support/books.hpp"

using namespace std::chrono_literals;
using bookctl::EngineError;
using bookctl::SearchResult;
using bookctl::UciClient;
using Catch::Contains;

TEST_CASE("Stockfish finds a mate, and has no move once mated") {
    UciClient engine({"stockfish", {{"hash", "1"}}});
    CHECK_THAT(engine.name(), Contains("Stockfish"));
    book::Game game = book::Game::parse("", "f3 e5 g4");
    const SearchResult mating = engine.search(game, {.nodes = 2000});
    CHECK(to_uci(game.position(), mating.best) == "d8h4");
    CHECK(mating.variations.at(0).score.mate == 1);

    game.play(mating.best);
    const SearchResult mated = engine.search(game, {.movetime = 10ms});
    CHECK(!mated.best);
    CHECK(mated.variations.at(0).score.centipawns == -bookctl::uci::Score::kMate);
}

TEST_CASE("variations are sorted best first and restricted to searchmoves") {
    UciClient engine({"stockfish"});
    const book::Game game = book::Game::parse("4k3/8/8/3q4/4P3/8/8/4K2R w K - 0 1", "");
    const SearchResult result = engine.search(game, {.depth = 6, .searchmoves = {"e1g1", "e4d5"}}, 3);
    REQUIRE(result.variations.size() == 2);
    CHECK(to_san(game.position(), result.variations[0].moves.at(0)) == "exd5");
    CHECK(to_san(game.position(), result.variations[1].moves.at(0)) == "O-O");
    CHECK(result.variations[0].score.centipawns > 300);
    CHECK(result.variations[1].score.centipawns < 0);
    CHECK(engine.search(game, {.time = {200ms, 200ms}}).variations.size() == 1);
}

TEST_CASE("engines outlive the threads that started them, and a node-limited search is reproducible") {
    std::array<std::future<std::unique_ptr<UciClient>>, 3> starts;
    for (auto& start : starts)
        start = std::async(std::launch::async,
                           [] { return std::make_unique<UciClient>(bookctl::EngineSpec{"stockfish"}); });
    std::vector<std::vector<book::Move>> lines;
    for (auto& start : starts) {
        const std::unique_ptr<UciClient> engine = start.get();
        for (int round = 0; round < 2; ++round) {
            engine->start_new_game();
            lines.push_back(engine->search({}, {.nodes = 5000}).variations.at(0).moves);
        }
    }
    CHECK(std::ranges::count(lines, lines.front()) == 6);
}

TEST_CASE("a stop token ends an infinite search") {
    const test::Sandbox sandbox;
    UciClient engine({test::make_fake_engine_command(sandbox)});
    std::stop_source stop;
    const std::jthread stopper([&] {
        test::wait_until([&] { return sandbox.read("commands.log").ends_with("go infinite\n"); });
        stop.request_stop();
    });
    CHECK(engine.search({}, {.infinite = true}, 1, stop.get_token()).stopped);
}

TEST_CASE("a final bound, an info string and an illegal move in the PV do not corrupt a variation") {
    const test::Sandbox sandbox;
    sandbox.write("search_output",
                  "info depth 7 score cp 31 nodes 90 pv e2e4 e7e5 e4e5 a7a6\n"
                  "info depth 8 score cp 99 lowerbound nodes 120 pv e2e4\n"
                  "info string score cp 500 pv d2d4\n\n  bestmove \t e2e4 ponder e7e5\r\n");
    UciClient engine({test::make_fake_engine_command(sandbox)});
    const SearchResult result = engine.search({}, {.nodes = 100});
    CHECK(engine.name() == "Fake 1.0");
    CHECK(result.nodes == 120);
    CHECK(result.variations.at(0).score.centipawns == 31);
    CHECK(result.variations.at(0).moves.size() == 2);
}

TEST_CASE("an engine that fails in a search is reported and leaves no process") {
    const auto [fault, message] = GENERATE(table<std::string, std::string>({
        {"crash", "crashed (Segmentation fault)"},
        {"orphan", "exited with status 7"},
        {"close-output", "closed its output"},
        {"endless-line", "output limit of 1048576 bytes per line"},
        {"excess-output", "output limit of 67108864 bytes in 10 s"},
    }));
    const test::Sandbox sandbox;
    UciClient engine({test::make_fake_engine_command(sandbox, fault)});
    CHECK_THROWS_WITH(engine.search({}, {.depth = 1}), Contains(message));
    CHECK(test::wait_for_engines_to_exit(sandbox));
}

TEST_CASE("an engine that times out is killed, even if it keeps writing output") {
    const auto [fault, go] = GENERATE(table<std::string, std::string>(
        {{"hang", "go nodes 1"}, {"endless-info", "go wtime 1 btime 999999"}, {"no-handshake", "go"}}));
    const test::Sandbox sandbox;
    CHECK_THROWS_WITH(
        UciClient({test::make_fake_engine_command(sandbox, fault), {}, 1s})
            .search({}, bookctl::uci::read_go(go)),
        Contains(fault == "no-handshake" ? "timed out: no `uciok`" : "timed out: no `bestmove`"));
    CHECK(test::wait_for_engines_to_exit(sandbox));
}

TEST_CASE("an engine does not time out while the client is suspended") {
    const pid_t child = ::fork();
    if (child == 0) {
        try {
            UciClient engine({"stockfish", {}, 3s});
            [[maybe_unused]] const auto suspension = std::async(std::launch::async, [] {
                std::this_thread::sleep_for(100ms);
                ::raise(SIGSTOP);
            });
            engine.search({}, {.movetime = 400ms});
        } catch (const EngineError&) {
            ::_exit(1);
        }
        ::_exit(0);
    }
    int status = 0;
    ::waitpid(child, &status, WUNTRACED);
    REQUIRE(WIFSTOPPED(status));
    std::this_thread::sleep_for(3500ms);
    ::kill(child, SIGCONT);
    ::waitpid(child, &status, 0);
    CHECK(status == 0);
}

TEST_CASE("an engine that stops reading does not block the client") {
    const test::Sandbox sandbox;
    UciClient engine({test::make_fake_engine_command(sandbox, "stop-reading"), {}, 1s});
    CHECK_THROWS_WITH(engine.send(std::string(1 << 21, '\n')), Contains("stopped reading"));
    CHECK(test::wait_for_engines_to_exit(sandbox));
}

TEST_CASE("an engine that ignores quit is killed") {
    const test::Sandbox sandbox;
    {
        const UciClient engine({test::make_fake_engine_command(sandbox, "ignore-quit")});
    }
    CHECK(test::wait_for_engines_to_exit(sandbox));
}

TEST_CASE("an illegal move or a move outside searchmoves is an engine error") {
    const test::Sandbox sandbox;
    CHECK_THROWS_WITH(UciClient({test::make_fake_engine_command(sandbox)})
                          .search(book::Game::parse("", "e4"), {.depth = 1}),
                      Contains("illegal move"));
    CHECK_THROWS_WITH(UciClient({test::make_fake_engine_command(sandbox)})
                          .search({}, {.depth = 1, .searchmoves = {"e2e4"}}),
                      Contains("searchmoves"));
}

TEST_CASE("a program that cannot be started is reported with the cause and leaves no child process") {
    const test::Sandbox sandbox;
    const std::filesystem::path text = sandbox.write("my engine", "not a program");
    CHECK_THROWS_WITH(UciClient({"no-such-engine"}), Contains("`no-such-engine` is not on the PATH"));
    CHECK_THROWS_WITH(UciClient({sandbox / "absent"}), Contains("No such file"));
    CHECK_THROWS_WITH(UciClient({text}), Contains("Permission denied"));
    permissions(text, std::filesystem::perms::owner_all);
    CHECK_THROWS_WITH(UciClient({text}), Contains("Exec format error"));
    CHECK_THROWS_WITH(UciClient({"true"}), Contains("exited with status 0"));
    CHECK_THROWS_AS(UciClient({" "}), EngineError);
    CHECK(test::get_error_code([] { UciClient({"true"}); }) == book::ErrorCode::engine_failure);
    CHECK_THROWS_WITH(UciClient({"stockfish | cat"}), Contains("script"));
    CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
}

TEST_CASE("set_option rejects an unknown option and a line break") {
    const test::Sandbox sandbox;
    UciClient engine({test::make_fake_engine_command(sandbox), {{"move overhead", "5"}}});
    CHECK_THROWS_WITH(engine.set_option({"Hash", "1"}), Contains("has no option"));
    CHECK_THROWS_WITH(engine.set_option({"Move Overhead", "1\nquit"}), Contains("line break"));
    engine.start_new_game();
    CHECK(sandbox.read("commands.log") ==
          "uci\nsetoption name move overhead value 5\nisready\nucinewgame\nisready\n");
}

TEST_CASE("every legal move round-trips through UCI notation") {
    const book::Position position =
        book::Position::from_fen("n1n1k3/1P6/8/pP6/8/2p5/1P1B4/R3K2R w KQ a6 0 1");
    for (const book::Move move : position.legal_moves())
        CHECK(bookctl::uci::read_move(position, to_uci(position, move)) == move);
    for (const char* token : {"b2b5", "b7b8k", "b2b3x", "b1c3", "0000", "Nf3"})
        CHECK(!bookctl::uci::read_move(position, token));
}

TEST_CASE("go arguments are parsed in any order and formatted with searchmoves last") {
    CHECK(format_go_command(
              bookctl::uci::read_go("go searchmoves e2e4 a7a8q  btime -5 joho wtime\t70 ponder nodes x")) ==
          "go ponder wtime 70 btime -5 searchmoves e2e4 a7a8q");
}
