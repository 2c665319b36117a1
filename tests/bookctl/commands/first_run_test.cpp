#include <catch2/catch.hpp>

#include "support/sandbox.hpp"

TEST_CASE("importing the sample games creates only a book and a Polyglot file") {
    const test::Sandbox sandbox;
    const test::Json report =
        sandbox.run_json("import my.book " + test::shell_quote(test::get_source_path("samples/games.pgn")) +
                         " --export my.bin");
    CHECK(report["games"] == 400);
    CHECK(sandbox.list_files() == std::vector<std::string>{"my.bin", "my.book"});
}
