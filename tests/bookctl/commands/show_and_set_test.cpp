#include <catch2/catch.hpp>

#include "support/books.hpp"
#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("show reports every move as JSON, with probability 0 where it does not qualify") {
    const test::Sandbox sandbox;
    test::create_example_book(sandbox / "a.book");
    const test::Json report = sandbox.run_json("show a.book");
    CHECK(report["key"] == "463b96181691fc9c");
    CHECK(report["mode"] == "tournament");
    CHECK(report["moves"].size() == 15);
    CHECK(report["moves"][0]["chance"].get<double>() == Approx(0.2768).margin(0.0001));
    CHECK(report["moves"][14]["chance"] == 0);
    CHECK(test::get_shown_field(sandbox, "a.book --at '1.e4 c5'", "uci")["Nf3"] == "g1f3");
    test::check_command_fails(sandbox, "bookctl show a.book --at d4", 1, "no move");
}

TEST_CASE("show prints a board, bars, and why a move is excluded") {
    const test::Sandbox sandbox;
    sandbox.run_checked(
        "bookctl set a.book e4=7 d4=6 b3=2 g4=ban && bookctl learn a.book --line e4 --side white --result "
        "0-1");
    const std::string table = sandbox.run_checked("bookctl show a.book --policy cycle | tr -s ' '").out;
    for (const char* row : {"8 r n b q k b n r", "d4 100.0% ████", "e4 - asleep 6 7 hand -1 (+0 =0 -1)",
                            "minimum", "g4 - banned"})
        CHECK_THAT(table, Catch::Contains(row));
}

TEST_CASE("set adds the moves that lead to its position at 0, for any source to replace") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book --at '1.e4 c5' Nf3=6.5");
    CHECK(test::get_shown_field(sandbox, "a.book", "base") == test::Json{{"e4", 0}});
    sandbox.write("a.pgn", test::make_pgn_game("1. e4 c5 2. Nf3"));
    sandbox.run_checked("bookctl import a.book a.pgn");
    CHECK(test::get_shown_field(sandbox, "a.book", "source") == test::Json{{"e4", "games"}});
    CHECK(test::get_shown_field(sandbox, "a.book --at 'e4 c5'", "base") == test::Json{{"Nf3", 6.5}});
}

TEST_CASE("set accepts castling, promotions and a FEN") {
    const test::Sandbox sandbox;
    const std::string position_arguments = "a.book --fen '7k/P7/8/8/8/8/8/4K2R b K - 0 1' --at Kg7";
    sandbox.run_checked("bookctl set " + position_arguments + " O-O=7 a8=N=3 a7a8q=ban");
    CHECK(test::get_shown_field(sandbox, position_arguments, "uci") ==
          test::Json{{"O-O", "e1g1"}, {"a8=N", "a7a8n"}, {"a8=Q", "a7a8q"}});
}

TEST_CASE("pick prints moves or whole lines, the same for the same seed") {
    const test::Sandbox sandbox;
    test::create_example_book(sandbox / "a.book");
    const auto pick_moves = [&](const std::string& options) {
        return sandbox.run_checked("bookctl pick a.book " + options).out;
    };
    CHECK(test::split_lines(pick_moves("--count 40 --seed 1")).size() == 40);
    CHECK(pick_moves("--count 40 --seed 1") == pick_moves("--count 40 --seed 1"));
    CHECK(pick_moves("--count 40 --seed 1") != pick_moves("--count 40 --seed 2"));
    CHECK(pick_moves("--count 40") != pick_moves("--count 40"));
    sandbox.run_checked("bookctl set a.book --at 'e4 c5 Nf3' d6=7");
    CHECK(pick_moves("--at 'e4 c5' --min-rating 7 --plies 9") == "g1f3 d7d6\n");
    test::check_command_fails(sandbox, "bookctl pick a.book --at e4", 1, "Out of book");
}

TEST_CASE("config stores a default mode and policy, which flags override") {
    const test::Sandbox sandbox;
    sandbox.run_checked("bookctl set a.book e4=1 && bookctl config a.book mode=wide");
    CHECK(sandbox.run_checked("bookctl pick a.book").out == "e2e4\n");
    CHECK(sandbox.run("bookctl pick a.book --mode tournament").status == 1);
    sandbox.run_checked("bookctl config a.book policy=cycle");
    CHECK(sandbox.run("bookctl pick a.book").status == 1);
    sandbox.run_checked("bookctl undo a.book");
    CHECK(sandbox.run_json("config a.book")["policy"] == "rating");
}

TEST_CASE("info counts a book's contents, and verify detects corruption") {
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::make_pgn_game("1. e4 e5") + test::make_pgn_game("1. e4 c5"));
    sandbox.run_checked("bookctl import a.book a.pgn && bookctl set a.book g4=ban");
    const test::Json info = sandbox.run_json("info a.book");
    CHECK(std::vector<int>{info["positions"], info["moves"], info["games"], info["banned"],
                           info["sources"]["games"],
                           info["sources"]["hand"]} == std::vector{2, 4, 2, 1, 3, 1});
    CHECK(sandbox.run_json("verify a.book")["ok"] == true);

    const std::string bytes = sandbox.read("a.book");
    for (const std::string& corrupt_bytes :
         {test::replace_text(bytes, "g4=ban", "g5=ban"), bytes.substr(0, bytes.size() / 2)}) {
        sandbox.write("a.book", corrupt_bytes);
        CHECK(sandbox.run("bookctl verify a.book").status == 1);
    }
}

TEST_CASE("invalid input is named in the error, and changes nothing") {
    const test::Sandbox sandbox;
    sandbox.write("text.book", "not a database");
    sandbox.run_checked("bookctl set a.book e4=7");
    for (const auto& [arguments, status, reason] : std::vector<std::tuple<std::string, int, std::string>>{
             {"set a.book d4=5 e4=9", 2, "7.5"},
             {"set new.book d4=5 e5=5", 2, "1.e5 is illegal"},
             {"set a.book e4", 2, "rating"},
             {"set text.book e4=7", 3, "not a book"},
             {"show a.book --fen 8/8", 2, "FEN"},
             {"show a.book --mode best", 2, "tournament"},
             {"show a.book --under missing.book", 3, "missing.book"},
             {"config a.book mode=wide policy=luck", 2, "luck"},
             {"learn a.book --line e4 --side white", 2, "--result"},
             {"learn a.book --line 'e4 e4' --side white --result 1-0", 2, "illegal"},
             {"learn missing.book --line e4 --side white --result 1-0", 3, "missing.book"},
             {"config missing.book mode=wide", 3, "missing.book"},
             {"forget missing.book", 3, "missing.book"},
             {"undo missing.book", 3, "missing.book"},
             {"frobnicate a.book", 2, "frobnicate"}})
        test::check_command_fails(sandbox, "bookctl " + arguments, status, reason);
}
