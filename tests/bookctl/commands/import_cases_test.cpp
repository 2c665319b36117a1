#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("each malformed PGN fixture gives the same book as its clean version") {
    const test::Sandbox sandbox;
    const std::filesystem::path directory = test::get_source_path("tests/data/pgn");
    const std::vector<std::string> index = test::split_lines(sandbox.read(directory / "INDEX.tsv"));
    REQUIRE(index.size() > 20);
    for (std::size_t row = 1; row < index.size(); ++row) {
        std::istringstream fields(index[row]);
        std::string name;
        int games = 0;
        int skipped = 0;
        fields >> name >> games >> skipped;
        INFO(name);
        const test::Json report =
            sandbox.run_json("import a.book " + test::shell_quote(directory / (name + ".pgn")));
        CHECK(report["games"] == games);
        CHECK(report["skipped"] == skipped);
        sandbox.run_json("import b.book " + test::shell_quote(directory / (name + ".clean.pgn")));
        CHECK(test::get_book_fingerprint(sandbox, "a.book") == test::get_book_fingerprint(sandbox, "b.book"));
        sandbox.run_checked("rm a.book b.book");
    }
}
