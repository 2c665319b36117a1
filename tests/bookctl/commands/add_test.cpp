#include "editing_fixture.hpp"

using test::EditingFixture;
using test::Json;

TEST_CASE("each annotation gives its rating, as a suffix or as a NAG") {
    const EditingFixture sandbox;
    sandbox.add_line(
        "a.book",
        GENERATE(as<std::string>{},
                 "1.e4!! (1.d4!) (1.c4!?) (1.b4?!) (1.g4?) (1.f3?\?) (1.Nf3! {[%rating 6.5]})",
                 "1.e4 $3 (1.d4 $1) (1.c4 $5) (1.b4 $6) (1.g4 $2) (1.f3 $4) (1.Nf3 {[%rating 6.5]} $1)"));
    CHECK(sandbox.get_move_field("a.book", "") ==
          Json{{"e4", 7}, {"d4", 7}, {"c4", 3}, {"b4", 1}, {"g4", 0}, {"f3", 0}, {"Nf3", 6.5}});
    CHECK(sandbox.get_move_field("a.book", "", "banned")["f3"] == true);
    CHECK(sandbox.get_move_field("a.book", "", "banned")["g4"] == false);
}

TEST_CASE("unannotated moves are rated 7 and 5 only where the book has no playable move") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl set a.book --at 'e4 c5' Nf3=7 c3=5");
    sandbox.run_checked("bookctl add a.book " + test::get_annotated_sample_path());
    CHECK(sandbox.get_move_field("a.book", "e4 c5") == Json{{"Nf3", 7}, {"c3", 5}, {"d3", 2}});
    CHECK(sandbox.get_move_field("a.book", "e4 c5", "placeholder")["d3"] == true);
    CHECK(sandbox.get_move_field("a.book", "e4 c5 d3 d5") == Json{{"Nd2", 7}, {"exd5", 5}});
    CHECK(sandbox.get_move_field("a.book", "e4 c5 d3 d5 Nd2 Nc6 g3") == Json{{"e5", 1}, {"Nf6", 5}});
    CHECK(sandbox.get_move_field("a.book", "e4 c5 d3 d5 Nd2 Nc6 g3", "comment")["e5"] ==
          "The knight belongs on f6 first.");
}

TEST_CASE("a negative annotation on the only playable move lets a new move be rated 7") {
    const EditingFixture sandbox;
    sandbox.add_line("a.book", "1.e4");
    sandbox.add_line("a.book", "1.d4 (1.e4?)");
    CHECK(sandbox.get_move_field("a.book", "") == Json{{"d4", 7}, {"e4", 0}});
}

TEST_CASE("a variation with a losing evaluation lowers its first move, unless a later move is marked bad") {
    const EditingFixture sandbox;
    sandbox.add_line(
        "a.book",
        "1.e4 e5 (1...f6 2.d4 ±) (1...g5 2.d4 +-) (1...f5 2.exf5 Kf7? 3.Qh5+ +-) (1...c5 2.a4 -+) "
        "(1...e6 2.d4 +=)");
    CHECK(sandbox.get_move_field("a.book", "e4") ==
          Json{{"e5", 7}, {"f6", 1}, {"g5", 0}, {"f5", 5}, {"c5", 5}, {"e6", 5}});
    sandbox.add_line("a.book", "1.e4 e5 (1...c5 2.Nf3 +-)");
    CHECK(sandbox.get_move_field("a.book", "e4")["c5"] == 5);
}

TEST_CASE("the lower annotation takes precedence within a command, and the later one across commands") {
    const EditingFixture sandbox;
    sandbox.write("n.pgn", "1.e4! *\n\n1.e4?! *\n\n1.e4 *\n");
    sandbox.run_checked("bookctl add a.book n.pgn");
    CHECK(sandbox.get_move_field("a.book", "")["e4"] == 1);
    sandbox.add_line("a.book", "1.e4");
    CHECK(sandbox.get_move_field("a.book", "")["e4"] == 1);
    sandbox.add_line("a.book", "1.e4!");
    CHECK(sandbox.get_move_field("a.book", "")["e4"] == 7);
}

TEST_CASE("a repertoire overrides game ratings for its side and adds the other side's moves at 0") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl import a.book " + test::get_sample_games_path());
    sandbox.add_line("a.book", "1.b3 (1.e4) 1...e5 (1...d5) 2.Bb2", "--side white");
    CHECK(sandbox.get_move_field("a.book", "")["b3"] == 7);
    CHECK(sandbox.get_move_field("a.book", "")["e4"] == 5);
    CHECK(sandbox.get_move_field("a.book", "b3") == Json{{"e5", 0}, {"d5", 0}});
}

TEST_CASE("annotations never override a manual rating, and apply once it is cleared") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl set a.book e4=4");
    sandbox.add_line("a.book", "1.e4!");
    CHECK(sandbox.get_move_field("a.book", "")["e4"] == 4);
    sandbox.run_checked("bookctl set a.book e4=clear");
    CHECK(sandbox.get_move_field("a.book", "")["e4"] == 7);
}

TEST_CASE("moves that only lead to --line are added as placeholders") {
    const EditingFixture sandbox;
    sandbox.add_line("a.book", "2.c3", "--at '1.e4 c5'");
    CHECK(sandbox.get_move_field("a.book", "") == Json{{"e4", 0}});
    CHECK(sandbox.get_move_field("a.book", "e4 c5") == Json{{"c3", 7}});
}

TEST_CASE("an illegal move drops only the rest of its own variation") {
    const EditingFixture sandbox;
    sandbox.write("n.pgn",
                  "[Event \"?\"]\n\n1.e4 e5 (1...c5\n2.Nf6 (2.Nc3) 2...d6 (2...e6)) (1...e6) 2.Nf3 *\n");
    const test::CommandResult result = sandbox.run_checked("bookctl add a.book n.pgn");
    CHECK_THAT(result.err, Catch::Contains("n.pgn:4: 2.Nf6 is illegal"));
    CHECK(sandbox.run_json("info a.book")["moves"] == 6);
    CHECK(sandbox.get_move_field("a.book", "e4 c5") == Json{{"Nc3", 7}});
    test::check_command_fails(sandbox, "bookctl add b.book n.pgn --strict", 3, "n.pgn:4");
    test::check_command_fails(sandbox, "bookctl add b.book --line '1.e4 e4'", 2, "1...e4 is illegal");
    CHECK(!sandbox.exists("b.book"));
}

TEST_CASE("comments in UTF-8 and Windows-1252 are decoded to the same characters") {
    const EditingFixture sandbox;
    sandbox.write(
        "n.pgn",
        "1.e4 {d\xe9j\xe0 \x93vu\x94} (1.d4 {[%eval 0.2] déjà\r\n“vu” [%cal Ge2e4]}) ({Or} 1.c4 {this}) *");
    sandbox.run_checked("bookctl add a.book n.pgn");
    CHECK(sandbox.get_move_field("a.book", "", "comment") ==
          Json{{"e4", "déjà “vu”"}, {"d4", "déjà “vu”"}, {"c4", "Or this"}});
}

TEST_CASE("a game that starts from a FEN is added and exported") {
    const EditingFixture sandbox;
    const std::string fen = "4k3/8/8/8/8/8/4P3/4K3 b - - 0 30";
    sandbox.write("n.pgn", "[FEN \"" + fen + "\"]\n\n30... Ke7 31. e4! *\n");
    sandbox.run_checked("bookctl add a.book n.pgn");
    CHECK(sandbox.run_json("export a.book a.pgn")["unreached"] == 0);
    CHECK_THAT(sandbox.read("a.pgn"), Catch::Contains(fen));
}

TEST_CASE("add reports new moves, changed ratings and transpositions, also in a dry run") {
    const EditingFixture sandbox;
    sandbox.add_line("fresh.book", "1.e4", "--dry-run");
    CHECK(sandbox.list_files().empty());
    sandbox.add_line("a.book", "1.e4 e5 2.Nf3 Nc6 3.Bb5");
    const std::string before = sandbox.read("a.book");
    const Json report = sandbox.add_line("a.book", "1.Nf3 (1.e4?!) 1...Nc6 2.e4 e5", "--dry-run");
    CHECK(sandbox.read("a.book") == before);
    CHECK(report["new_moves"] == 4);
    CHECK(report["changed_ratings"] == 1);
    CHECK(report["transpositions"] == 1);
    CHECK(report["changes"].back()["move"] == "2...e5");
}

TEST_CASE("adding a file twice changes nothing") {
    const EditingFixture sandbox;
    const std::string flags = GENERATE("", " --side black", " --replace");
    sandbox.run_checked("bookctl import a.book " + test::get_sample_games_path() + " && bookctl add a.book " +
                        test::get_annotated_sample_path() + flags);
    sandbox.run_checked("bookctl learn a.book --line 'e4 c5 d3 d5 Nd2' --side white --result 0-1");
    const std::string before = sandbox.read("a.book");
    sandbox.run_checked("bookctl add a.book " + test::get_annotated_sample_path() + flags);
    CHECK(sandbox.read("a.book") == before);
}

TEST_CASE("add --replace replaces the annotations and keeps counts, learning and manual ratings") {
    const EditingFixture sandbox;
    sandbox.write("g.pgn", "1.c4 1-0\n");
    sandbox.run_checked("bookctl import a.book g.pgn");
    sandbox.add_line("a.book", "1.e4! {old} (1.c4! {gone}) (1.d4 d5) (1.b3) 1...e5");
    sandbox.run_checked(
        "bookctl set a.book b3=4 && bookctl learn a.book --line e4 --side white --result 0-1");
    sandbox.add_line("a.book", "1.e4! {new} c5", "--replace");
    CHECK(sandbox.get_move_field("a.book", "", "rating") == Json{{"e4", 6}, {"c4", 1}, {"b3", 4}});
    CHECK(sandbox.get_move_field("a.book", "", "comment") == Json{{"e4", "new"}, {"c4", ""}, {"b3", ""}});
    CHECK(sandbox.get_move_field("a.book", "", "games")["c4"] == 1);
    CHECK(sandbox.get_move_field("a.book", "e4") == Json{{"c5", 7}});
    CHECK(sandbox.run_json("info a.book")["moves"] == 4);
}

TEST_CASE("add --replace clears nothing if the input has an illegal move") {
    const EditingFixture sandbox;
    sandbox.add_line("a.book", "1.e4 c6 2.d4 d5 3.e5");
    sandbox.write("typo.pgn", "1.e4 c6 2.d5 d5 3.e5 *\n");
    test::check_command_fails(sandbox, "bookctl add a.book typo.pgn --replace", 3, "typo.pgn:1");
    CHECK(sandbox.run_json("info a.book")["moves"] == 5);
}

TEST_CASE("every move of real repertoires is added") {
    if (!test::has_data("annotated")) return;
    const EditingFixture sandbox;
    const std::string files = test::shell_quote(test::get_data_path("annotated")) + "/*.pgn";
    CHECK(sandbox.run_json("add a.book " + files)["faults"] == 0);
    // pgn-extract turns each variation into a game of its own, which import then counts.
    sandbox.run_checked("cat " + files + " | pgn-extract -s -C -N --splitvariants -o lines.pgn");
    CHECK(sandbox.run_json("import b.book lines.pgn --plies 1000")["moves"] ==
          sandbox.run_json("info a.book")["moves"]);
}
