#include <catch2/catch.hpp>
#include <set>

#include "book/chess/words.hpp"
#include "support/books.hpp"
#include "support/games.hpp"
#include "support/reports.hpp"

namespace {

using PolyglotWeights = std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t>;

/// Returns the weights of a Polyglot file by key and move. Requires sorted keys and nonzero weights.
PolyglotWeights read_polyglot_weights(const test::Sandbox& sandbox, const std::string& name) {
    const std::string bytes = sandbox.read(name);
    REQUIRE(bytes.size() % 16 == 0);
    const auto read_big_endian = [&](std::size_t offset, std::size_t size) {
        std::uint64_t value = 0;
        for (const char c : std::string_view(bytes).substr(offset, size))
            value = value << 8 | static_cast<unsigned char>(c);
        return value;
    };
    PolyglotWeights weights;
    bool is_valid = true;
    for (std::size_t offset = 0; offset < bytes.size(); offset += 16) {
        is_valid &= (offset == 0 || read_big_endian(offset - 16, 8) <= read_big_endian(offset, 8)) &&
                    read_big_endian(offset + 10, 2) != 0;
        weights.emplace_hint(weights.end(),
                             std::pair(read_big_endian(offset, 8), read_big_endian(offset + 8, 2)),
                             read_big_endian(offset + 10, 2));
    }
    REQUIRE(is_valid);
    REQUIRE(weights.size() == bytes.size() / 16);
    return weights;
}

double get_first_move_weight(const PolyglotWeights& weights, const std::string& move) {
    return static_cast<double>(
        weights.at({book::Position().key(), test::parse_line(move).moves()[0].code()}));
}

/// Compares the books that bookctl and `polyglot make-book` build from `games.pgn`, allowing for polyglot
/// counting a move again when a game repeats it.
void check_against_make_book(const test::Sandbox& sandbox) {
    sandbox.run_checked(
        "polyglot make-book -pgn games.pgn -bin theirs.bin -min-game 1 -max-ply 40"
        " && bookctl import a.book games.pgn --keep-duplicates && bookctl export a.book ours.bin --mode fun "
        "--weights results");
    PolyglotWeights actual_weights = read_polyglot_weights(sandbox, "ours.bin");
    for (const std::string& text : test::split_lines(
             sandbox.run_checked("pgn-extract -s --notags -C -N -V -Wuci -w100000 games.pgn").out)) {
        if (text.empty()) continue;
        const book::Game game = test::parse_line(text).prefix(40);
        const book::Result result = book::parse_result(text.substr(text.rfind(' ') + 1));
        std::set<PolyglotWeights::key_type> seen;
        for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
            const PolyglotWeights::key_type entry = {game.keys()[ply], game.moves()[ply].code()};
            const book::Outcome outcome = outcome_for(game.mover(ply), result);
            if (!seen.insert(entry).second && outcome != book::Outcome::loss)
                actual_weights.at(entry) += outcome == book::Outcome::win ? 2 : 1;
        }
    }
    CHECK(actual_weights.size() > 5000);
    CHECK((actual_weights == read_polyglot_weights(sandbox, "theirs.bin")));
}

}  // namespace

TEST_CASE("the sample games give the book that polyglot makes") {
    const test::Sandbox sandbox;
    sandbox.run_checked("cp " + test::get_sample_games_path() + " games.pgn");
    check_against_make_book(sandbox);
}

TEST_CASE("8,000 real games give the book that polyglot makes") {
    if (!test::has_data("masters.pgn.zst")) return;
    const test::Sandbox sandbox;
    sandbox.run_checked("awk '/^\\[Event / && ++games > 8000 { exit } 1' <(zstd -dc " +
                        test::shell_quote(test::get_data_path("masters.pgn.zst")) + ") > games.pgn");
    check_against_make_book(sandbox);
}

TEST_CASE("polyglot reads our file and plays from it") {
    const test::Sandbox sandbox;
    sandbox.run_checked(
        "bookctl set a.book h4=7 && bookctl set a.book --at 'e4 e5 Nf3 Nf6 Be2 Be7' O-O=7 && bookctl export "
        "a.book a.bin");
    CHECK_THAT(sandbox.run_checked("polyglot info-book -bin a.bin").out,
               Catch::Matches("[^]*Lines for white *: *1\n[^]*Isolated positions *: *1\n"));
    sandbox.run_checked("polyglot dump-book -bin a.bin -color white -out lines.txt");
    CHECK_THAT(sandbox.read("lines.txt"), Catch::Contains("1. h4{100%}"));

    sandbox.write("a.ini",
                  "[PolyGlot]\nEngineCommand = stockfish\nBook = true\nBookFile = a.bin\n[Engine]\n");
    sandbox.write(
        "commands",
        "uci\nisready\nposition startpos\ngo depth 1\nposition startpos moves e2e4 e7e5 g1f3 g8f6 f1e2 "
        "f8e7\ngo depth 1\nquit\n");
    CHECK_THAT(sandbox.run_checked("polyglot a.ini < commands").out,
               Catch::Contains("bestmove h2h4") && Catch::Contains("bestmove e1g1"));
}

TEST_CASE("weights match the probabilities of show, learning included") {
    const test::Sandbox sandbox;
    test::create_example_book(sandbox / "a.book");
    sandbox.run_checked("bookctl learn a.book --line e4 --side white --result 0-1");
    for (const std::string options : {"", " --mode fun", " --policy cycle"}) {
        sandbox.run_checked("bookctl export a.book a.bin" + options);
        const PolyglotWeights weights = read_polyglot_weights(sandbox, "a.bin");
        const test::Json probabilities = test::get_shown_field(sandbox, "a.book" + options, "chance");
        for (const auto& move : probabilities.items()) {
            if (move.value() == 0) {
                CHECK_THROWS(get_first_move_weight(weights, move.key()));
            } else {
                CHECK(get_first_move_weight(weights, move.key()) / get_first_move_weight(weights, "d4") ==
                      Approx(move.value().get<double>() / probabilities["d4"].get<double>()).epsilon(0.001));
            }
        }
    }
}

TEST_CASE("weights do not overflow 16 bits, nor round to 0") {
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::repeat_text("1. e4 1-0\n", 140'000) +
                               test::repeat_text("1. d4 1-0\n", 70'000) + "1. c4 1/2-1/2\n");
    sandbox.run_checked(
        "bookctl import a.book a.pgn --keep-duplicates --export a.bin --mode fun --weights results");
    const PolyglotWeights weights = read_polyglot_weights(sandbox, "a.bin");
    CHECK(test::get_shown_field(sandbox, "a.book", "wins") ==
          test::Json{{"e4", 140'000}, {"d4", 70'000}, {"c4", 0}});
    CHECK(get_first_move_weight(weights, "e4") / get_first_move_weight(weights, "d4") ==
          Approx(2).epsilon(0.001));
    CHECK(get_first_move_weight(weights, "c4") == 1);
    CHECK(sandbox.run_json("export a.book a.bin --mode fun --min-games 70001")["moves"] == 1);
}

TEST_CASE("a rejected export writes nothing") {
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::make_pgn_game("1. e4"));
    sandbox.write("old.bin", "0123456789abcdef");
    sandbox.run_checked(
        "bookctl import a.book a.pgn && cp a.book book.bin && cp a.pgn games.bin && ln -s a.book link.bin");
    test::check_command_fails(sandbox, "bookctl export a.book old.bin", 1, "--mode wide");
    test::check_command_fails(sandbox, "bookctl export a.book new.bin --mode fun --min-games 2", 1,
                              "--min-games");
    test::check_command_fails(sandbox, "bookctl export a.book book.bin --mode fun", 3, "--force");
    test::check_command_fails(sandbox, "bookctl export a.book games.bin --mode fun", 3, "--force");
    test::check_command_fails(sandbox, "bookctl export a.book link.bin --mode fun --force", 2, "input");
    test::check_command_fails(sandbox, "bookctl export a.book a.xyz --mode fun", 2, "extension");
    sandbox.run_checked("bookctl export a.book book.bin --mode fun --force");
    CHECK(read_polyglot_weights(sandbox, "book.bin").size() == 1);
}

TEST_CASE("an export replaces its target atomically, so that a reader keeps the old file") {
    const test::Sandbox sandbox;
    sandbox.write("a.bin", "0123456789abcdef");
    CHECK(sandbox
              .run_checked(
                  "bookctl set a.book e4=7 d4=7 >&2 && exec 3< a.bin && bookctl export a.book a.bin >&2 && "
                  "cat <&3")
              .out == "0123456789abcdef");
    CHECK(read_polyglot_weights(sandbox, "a.bin").size() == 2);
}
