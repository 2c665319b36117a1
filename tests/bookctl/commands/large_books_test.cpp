#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

namespace {

std::string checksum_move_pages(const test::Sandbox& sandbox) {
    return sandbox.run_checked("sqlite3 a.book 'SELECT hex(page) FROM moves' | cksum").out;
}

}  // namespace

TEST_CASE("small imports rarely rewrite the pages of a large book, and equal one full import") {
    const test::Sandbox sandbox;
    sandbox.write("0.pgn", test::generate_random_pgn(1, 400));
    sandbox.run_checked("bookctl import a.book 0.pgn");
    std::string checksum = checksum_move_pages(sandbox);
    int rewrite_count = 0;
    for (int part = 1; part <= 8; ++part) {
        const std::string file = std::to_string(part) + ".pgn";
        sandbox.write(file, test::generate_random_pgn(1000 + 10 * part, 10));
        const test::Json incremental_report = sandbox.run_json("import a.book " + file);
        const test::Json full_report = sandbox.run_json("import full.book *.pgn");
        CHECK(incremental_report["moves"] == full_report["moves"]);
        CHECK(incremental_report["positions"] == full_report["positions"]);
        CHECK(test::get_book_fingerprint(sandbox, "a.book") ==
              test::get_book_fingerprint(sandbox, "full.book"));
        CHECK(sandbox.run_json("show a.book") == sandbox.run_json("show full.book"));
        sandbox.run_checked("bookctl verify a.book && rm full.book");
        const std::string previous_checksum = std::exchange(checksum, checksum_move_pages(sandbox));
        rewrite_count += previous_checksum != checksum ? 1 : 0;
    }
    CHECK(rewrite_count == 1);
}

TEST_CASE("positions of a small import are edited and restored like any other") {
    const test::Sandbox sandbox;
    sandbox.write("many.pgn", test::generate_random_pgn(1, 200));
    sandbox.write("few.pgn", test::generate_random_pgn(1000, 5));
    sandbox.run_checked("bookctl import a.book many.pgn && bookctl import a.book few.pgn");
    sandbox.run_checked("bookctl import full.book many.pgn few.pgn");
    const std::string before = test::get_book_fingerprint(sandbox, "a.book");
    for (const std::string edit : {"set BOOK h4=ban", "prune BOOK --min-games 2", "add BOOK few.pgn"}) {
        INFO(edit);
        for (const char* book : {"a.book", "full.book"})
            sandbox.run_checked("bookctl " + test::replace_text(edit, "BOOK", book));
        CHECK(test::get_book_fingerprint(sandbox, "a.book") ==
              test::get_book_fingerprint(sandbox, "full.book"));
        sandbox.run_checked("bookctl verify a.book && bookctl undo a.book && bookctl undo full.book");
        CHECK(test::get_book_fingerprint(sandbox, "a.book") == before);
    }
}

TEST_CASE("counts hold billions of games") {
    const test::Sandbox sandbox;
    sandbox.write("g.pgn", "1. e4 1-0\n\n1. e4 e5 1/2-1/2\n\n1. d4 1-0\n");
    sandbox.run_checked("bookctl import 0.book g.pgn");
    sandbox.run_checked(
        "for i in $(seq 18); do set -- $((i - 1)).book; bookctl merge $i.book $1 $1 $1 $1 --keep-duplicates; "
        "done");
    constexpr std::uint64_t kCopies = std::uint64_t{1} << 36;
    CHECK(test::get_shown_field(sandbox, "18.book", "games") ==
          test::Json{{"e4", 2 * kCopies}, {"d4", kCopies}});
    sandbox.run_checked("bookctl verify 18.book && bookctl export 18.book a.bin --weights results");
    CHECK(test::get_shown_field(sandbox, "a.bin", "chance")["e4"].get<double>() == Approx(0.6).margin(0.005));
}
