#include <catch2/catch.hpp>

#include "command_fixtures.hpp"
#include "fake_engine.hpp"

namespace {

test::Json run_expand(const test::Sandbox& sandbox, const std::string& flags) {
    return sandbox.run_json("expand a.book --nodes 2000" + test::kStockfishOptions + " " + flags);
}

/// Runs `command` and sends it `signal` once `field` of `bookctl info a.book` is greater than 0.
test::CommandResult interrupt_when(const test::Sandbox& sandbox, const std::string& field,
                                   const std::string& signal, const std::string& command) {
    return sandbox.run("env --default-signal=INT bookctl " + command +
                       " & for try in $(seq 600); do bookctl info a.book --json 2>&1 | grep -q '\"" + field +
                       "\":[1-9]' && break; sleep 0.05; done; kill -s " + signal + " $!; wait $!");
}

}  // namespace

TEST_CASE("expand keeps its evaluations after SIGINT or SIGKILL and changes no rating") {
    const std::string signal = GENERATE("INT", "KILL");
    const test::Sandbox sandbox;
    const test::CommandResult result = interrupt_when(
        sandbox, "scores", signal, "expand a.book --nodes 2000 --time 100" + test::kStockfishOptions);
    CHECK(result.status == (signal == "INT" ? 4 : 137));  // 4, because the book has been created.
    CHECK(sandbox.run("bookctl show a.book").status == 1);
    const test::Json resumed = run_expand(sandbox, "--positions 1");
    CHECK(resumed["reused"] == 1);
    CHECK(resumed["searched"] == 0);
}

TEST_CASE("expand extends an empty book by two moves per position, undoably") {
    const test::Sandbox sandbox;
    CHECK(run_expand(sandbox, "--plies 3 --margin 1000")["added"].size() == 2 + 4 + 8);
    const test::Json first = sandbox.run_json("show a.book")["moves"];
    REQUIRE(first.size() == 2);
    CHECK(first[0]["source"] == "engine");
    CHECK(first[0]["rating"] == 7);
    CHECK(first[1]["chance"] > 0);
    sandbox.run_checked("bookctl undo a.book");
    CHECK(sandbox.run("bookctl show a.book").status == 1);
}

TEST_CASE("expand processes the most probable leaf first and adds no second move beyond the margin") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book --at 'e4 e5 Qh5 Nc6' Qxe5=7 Bc4=3");
    const test::Json added = run_expand(sandbox, "--positions 1 --at 'e4 e5 Qh5 Nc6'")["added"];
    REQUIRE(added.size() == 1);
    CHECK(added[0]["san"] == "Nxe5");
}

TEST_CASE("expand does not add a manually excluded move or a much worse alternative") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book --at 'e4 e5 Qh5 Nc6 Qxe5' Nxe5=0");
    CHECK(run_expand(sandbox, "--at 'e4 e5 Qh5 Nc6 Qxe5'")["added"].empty());
}

TEST_CASE("expand --side adds one side's moves only") {
    const test::Sandbox sandbox;
    const test::Json added = run_expand(sandbox, "--side black --plies 4 --margin 1000")["added"];
    CHECK(added.size() > 4);
    CHECK(sandbox.run("bookctl pick a.book").status == 1);
    for (const test::Json& move : added) CHECK_THAT(move["fen"], Catch::Contains(" b "));
}

TEST_CASE("expand adds a reply to the most frequent missing move of the given games") {
    const test::Sandbox sandbox;
    test::import_queen_blunder(sandbox);
    sandbox.write("met.pgn", "1. e4 c5 *\n\n1. e4 a6 2. d4 *\n\n1. e4 a6 2. c4 *\n");
    const test::Json added = run_expand(sandbox, "--positions 1 met.pgn")["added"];
    CHECK(added.at(0)["line"] == "1.e4 a6");
    CHECK(test::find_shown_move(sandbox, "e4", "a6")["chance"] == 0);
}

TEST_CASE("check, expand and search send ucinewgame and no move history before each search") {
    const std::string command = GENERATE("check a.book --at h3 --positions 1",
                                         "expand a.book --at h3 --positions 1", "search positions.fen");
    const std::string fen = "rnbqkbnr/pppppppp/8/8/8/7P/PPPPPPP1/RNBQKBNR b KQkq - 0 1";
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book h3=7");
    sandbox.write("positions.fen", fen + '\n');
    sandbox.write("search_output", "info score cp 0 pv e7e5\nbestmove e7e5\n");
    sandbox.run_checked("bookctl " + command + " --nodes 9 --threads 1 --engine " +
                        test::shell_quote(test::make_fake_engine_command(sandbox)));
    CHECK_THAT(sandbox.read("commands.log"),
               Catch::Contains("ucinewgame\nisready\nposition fen " + fen + "\ngo nodes 9\n"));
}

TEST_CASE("the result of expand in a position does not depend on earlier searches") {
    const test::Sandbox sandbox;
    const test::Json added = run_expand(sandbox, "--plies 3 --margin 1000")["added"];
    const test::Json& last_added = added.back();
    const test::Sandbox other_sandbox;
    const test::Json added_alone = run_expand(
        other_sandbox, "--positions 1 --margin 1000 --at " + test::shell_quote(last_added["line"]))["added"];
    CHECK(added_alone.back() == last_added);
}
