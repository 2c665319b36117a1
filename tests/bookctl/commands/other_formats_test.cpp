#include <map>
#include <set>

#include "book/chess/game.hpp"
#include "editing_fixture.hpp"
#include "support/games.hpp"
#include "support/reports.hpp"

using test::EditingFixture;
using test::Json;

namespace {

constexpr std::uint64_t kStartKey = 0x463b96181691fc9c;
constexpr std::uint64_t kAfterE4Key = 0x823c9b50fd114196;

std::string make_polyglot_entry(std::uint64_t key, unsigned from, unsigned to, std::uint64_t weight) {
    std::string bytes;
    for (const std::uint64_t half : {key, std::uint64_t{from * 64 + to} << 48 | weight << 32}) {
        for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(half >> shift);
    }
    return bytes;
}

/// Returns the probability of each entry of a Polyglot file, keyed by its key and move bytes.
std::map<std::string, double> read_polyglot_probabilities(const std::string& bytes) {
    std::map<std::string, double> probabilities;
    std::map<std::string, double> sums;
    for (std::size_t offset = 0; offset < bytes.size(); offset += 16) {
        const int weight = static_cast<unsigned char>(bytes[offset + 10]) * 256 +
                           static_cast<unsigned char>(bytes[offset + 11]);
        if (weight > 0) probabilities[bytes.substr(offset, 10)] += weight;
        sums[bytes.substr(offset, 8)] += weight;
    }
    for (auto& [move, probability] : probabilities) probability /= sums[move.substr(0, 8)];
    return probabilities;
}

void check_round_trip(const EditingFixture& sandbox, const std::string& file) {
    sandbox.run_checked("cp " + test::shell_quote(file) +
                        " in.bin && bookctl import a.book in.bin --export out.bin");
    const std::map<std::string, double> before = read_polyglot_probabilities(sandbox.read("in.bin"));
    const std::map<std::string, double> after = read_polyglot_probabilities(sandbox.read("out.bin"));
    REQUIRE(after.size() == before.size());
    double max_error = 0;
    for (const auto& [move, probability] : before)
        max_error = std::max(max_error, std::abs(after.at(move) - probability));
    CHECK(max_error <= 0.005);
}

std::string make_arena_record(char from, char to, char priority, int flags, int child, int sibling) {
    const std::array<int, 6> fields = {0, 0, 0, flags, child, sibling};
    return std::string{from, to, 0, priority}.append(reinterpret_cast<const char*>(fields.data()),
                                                     sizeof fields);
}

}  // namespace

TEST_CASE("a Polyglot book may be unsorted and have header records and repeated entries") {
    const EditingFixture sandbox;
    sandbox.write("in.bin", std::string(8, '\0') + "@PG@\n1.0" + make_polyglot_entry(kAfterE4Key, 52, 36, 5) +
                                make_polyglot_entry(kStartKey, 12, 28, 30) +
                                make_polyglot_entry(kStartKey, 11, 27, 10) +
                                make_polyglot_entry(kStartKey, 14, 30, 0) +
                                make_polyglot_entry(kStartKey, 12, 28, 10));
    sandbox.run_checked("bookctl import a.book in.bin && gzip -k in.bin");
    for (const std::string book : {"a.book", "in.bin", "in.bin.gz"}) {
        CHECK(sandbox.get_move_field(book, "") == Json{{"e4", 7}, {"d4", 3.5}, {"g4", 0}});
        CHECK(sandbox.get_move_field(book, "", "chance") == Json{{"e4", 0.8}, {"d4", 0.2}, {"g4", 0}});
        CHECK(sandbox.get_move_field(book, "e4", "source") == Json{{"e5", "book"}});
    }
}

TEST_CASE("a Polyglot book keeps every move and its probability through import and export") {
    const EditingFixture sandbox;
    SECTION("GNU Chess's") {
        check_round_trip(sandbox, "/usr/share/games/gnuchess/book.bin");
    }
    SECTION("polyglot's own") {
        sandbox.run_checked("polyglot make-book -min-game 1 -bin made.bin -pgn " +
                            test::get_sample_games_path());
        check_round_trip(sandbox, "made.bin");
    }
}

TEST_CASE("real Polyglot and Arena books are read completely") {
    if (!test::has_data("books")) return;
    const EditingFixture sandbox;
    check_round_trip(sandbox, test::get_data_path("books/performance.bin"));
    CHECK(sandbox.run_json("import b.book " + test::shell_quote(test::get_data_path(
                                                  "books/libra8.abk")))["unusable_records"] == 0);
    CHECK(sandbox.run_json("tree b.book --plies 1")["nodes"].size() == 4);
}

TEST_CASE("an Arena book gives ratings by priority") {
    const EditingFixture sandbox;
    const std::string abk = std::string("\3ABK").append(900 * 28 - 4, '\0') +
                            make_arena_record(12, 28, 8, 0, 903, 901) +
                            make_arena_record(11, 27, 2, 0, -1, 902) +
                            make_arena_record(14, 30, 5, 1, -1, -1) + make_arena_record(52, 36, 3, 0, -1, -1);
    sandbox.write("a.abk", abk);
    CHECK(sandbox.get_move_field("a.abk", "") == Json{{"e4", 7}, {"d4", 3.5}, {"g4", 0}});
    CHECK(sandbox.get_move_field("a.abk", "e4") == Json{{"e5", 7}});
    for (const std::size_t missing_byte_count : {5U, 28U}) {
        sandbox.write("short.abk", abk.substr(0, abk.size() - missing_byte_count));
        test::check_command_fails(sandbox, "bookctl import a.book short.abk", 3, "is truncated");
    }
}

TEST_CASE("truncated and foreign books are rejected with the reason") {
    const EditingFixture sandbox;
    sandbox.write("short.bin", make_polyglot_entry(kStartKey, 12, 28, 1) + "1234");
    sandbox.run_checked("head -c 16000 " + test::get_sample_games_path() +
                        " | tee text.bin text.abk > a.ctg");
    test::check_command_fails(sandbox, "bookctl import a.book short.bin", 3, "is truncated");
    test::check_command_fails(sandbox, "bookctl import a.book text.bin", 3, "not a Polyglot book");
    test::check_command_fails(sandbox, "bookctl show text.abk", 3, "not an Arena book");
    test::check_command_fails(sandbox, "bookctl import a.book a.ctg", 3, "not a ChessBase book");
    CHECK(!sandbox.exists("a.book"));
}

TEST_CASE("exported PGN round-trips moves, ratings, bans and comments, and pgn-extract reads it") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl import a.book --plies 12 " + test::get_sample_games_path() +
                        " && bookctl add a.book " + test::get_annotated_sample_path());
    sandbox.run_checked("bookctl set a.book e4 --comment " +
                        test::shell_quote(" a } b { [%rating 1] &#125;  é\n[Event \"x\"]\n"));
    sandbox.run_checked("bookctl export a.book a.pgn && bookctl add b.book a.pgn");
    CHECK((sandbox.export_rows("b.book", {"base", "banned", "comment"}) ==
           sandbox.export_rows("a.book", {"base", "banned", "comment"})));
    CHECK(sandbox.run_checked("pgn-extract -s -r a.pgn").err.empty());
}

TEST_CASE("a book too large for one game is exported as several games, without loss") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl import a.book --plies 1000 " + test::get_sample_games_path());
    sandbox.write("more.pgn", test::generate_random_pgn(1, 300, 60));
    sandbox.run_checked("bookctl import a.book --plies 1000 more.pgn && bookctl export a.book a.pgn");
    CHECK_THAT(sandbox.read("a.pgn"), Catch::Contains("[Round \"2\"]"));
    sandbox.run_checked("bookctl add b.book a.pgn && bookctl diff a.book b.book");
}

TEST_CASE("a main line that mates is exported with its result") {
    const EditingFixture sandbox;
    sandbox.add_line("a.book", "1.f3 e5 2.g4 Qh4#");
    CHECK(sandbox.run_checked("bookctl export a.book a.pgn && pgn-extract -s -r a.pgn").err.empty());
}

TEST_CASE("a suite has distinct final positions, is reproducible from its seed, and reports a shortfall") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl import a.book " + test::get_sample_games_path() +
                        " && bookctl config a.book mode=fun");
    sandbox.run_checked(
        "for out in a.epd again.epd s.pgn; do bookctl export a.book $out --count 50 --plies 6 --seed 1; "
        "done");
    sandbox.run_checked("bookctl export a.book other.epd --count 50 --plies 6 --seed 2");
    const std::vector<std::string> lines = test::split_lines(sandbox.read("a.epd"));
    CHECK(std::set(lines.begin(), lines.end()).size() == 50);
    CHECK(sandbox.read("again.epd") == sandbox.read("a.epd"));
    CHECK(sandbox.read("other.epd") != sandbox.read("a.epd"));
    CHECK(sandbox.run_checked("pgn-extract -s -D -be3 s.pgn | grep -c Event").out == "50\n");

    sandbox.add_line("b.book", "1.e4 (1.Nf3 e5 2.e4) (1.d4 d5 2.c4) (1.c4) 1...e5 2.Nf3");
    CHECK_THAT(sandbox.run_checked("bookctl export b.book few.epd --count 9 --plies 3").err,
               Catch::Contains("Only 2 distinct lines"));
}

TEST_CASE("an export replaces its own earlier PGN, but not one that was edited") {
    const EditingFixture sandbox;
    sandbox.add_line("a.book", "1.e4 {best} e5");
    const std::string command = "bookctl export a.book a.pgn";
    sandbox.run_checked(command + ".gz && " + command + ".gz && " + command + " && " + command);
    sandbox.run_checked(GENERATE("sed -i s/best/good/ a.pgn", "echo '1.d4 *' >> a.pgn", "sed -i '$d' a.pgn"));
    const std::string edited = sandbox.read("a.pgn");
    test::check_command_fails(sandbox, command, 3, "edited");
    CHECK(sandbox.read("a.pgn") == edited);
    sandbox.run_checked(command + " --force && " + command);
}

TEST_CASE("a suite's lines are sampled by their probabilities") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl set a.book e4=7.5 d4=3");  // 86% and 14%.
    const std::string e4_count = sandbox
                                     .run_checked(
                                         "for seed in $(seq 40); do bookctl export a.book s.epd --count 1 "
                                         "--plies 1 --seed $seed >&2; cat s.epd; done | grep -c 4P3")
                                     .out;
    CHECK(std::stoi(e4_count) == Approx(34.5).margin(5));
}

TEST_CASE("table exports preserve text and escape spreadsheet formulas") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl set a.book e4=7 --comment " + test::shell_quote("=SUM(1,\"2\")\nx") +
                        " && bookctl export a.book a.csv");
    CHECK(
        sandbox
            .run_checked("sqlite3 :memory: '.import --csv a.csv t' 'select fen, san, rating, comment from t'")
            .out == book::Position().fen() + "|e4|7|'=SUM(1,\"2\")\nx\n");
    CHECK(sandbox.export_rows("a.book", {"comment"})[0][2] == "=SUM(1,\"2\")\nx");
}

TEST_CASE("a long table has one header and each move once") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl import a.book " + test::get_sample_games_path() +
                        " && bookctl export a.book a.csv");
    const int move_count = sandbox.run_json("info a.book")["moves"];
    REQUIRE(move_count > 5000);
    const std::string query = "'select count(*), count(distinct key || uci) from t'";
    CHECK(sandbox.run_checked("sqlite3 :memory: '.import --csv a.csv t' " + query).out ==
          std::to_string(move_count) + "|" + std::to_string(move_count) + "\n");
}

TEST_CASE("every format can be exported with gzip compression") {
    const EditingFixture sandbox;
    sandbox.run_checked("bookctl add a.book " + test::get_annotated_sample_path());
    sandbox.run_checked(
        "set -e; for out in a.bin a.pgn a.epd a.csv a.jsonl; do bookctl export a.book $out; bookctl export "
        "a.book $out.gz; gzip -dc $out.gz | cmp - $out; done");
    CHECK(sandbox.list_files().size() == 11);
}
