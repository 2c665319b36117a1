#include "formats/import/import.hpp"

#include <catch2/catch.hpp>

#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("exported bytes do not depend on threads, memory or the order of files") {
    const test::Sandbox sandbox;
    // The same moves with different tags are distinct games, and are much faster to generate.
    const std::string games = test::generate_random_pgn(0, 700, 40);
    std::string repeated_games;
    for (int copy = 0; copy < 12; ++copy)
        repeated_games += test::replace_text(games, "Test", "Event " + std::to_string(copy));
    const std::vector<std::filesystem::path> files = {
        sandbox.write("a.pgn", repeated_games),
        sandbox.write("b.pgn",
                      test::generate_random_pgn(600, 200, 40) + repeated_games.substr(0, games.size()))};
    const auto import_and_export = [&](const std::string& imports) {
        sandbox.run_checked("rm -f a.book && " + imports + " && bookctl export a.book a.bin --mode fun");
        return sandbox.read("a.bin");
    };
    const std::string expected = import_and_export("bookctl import a.book a.pgn b.pgn --threads 1");
    CHECK((import_and_export("bookctl import a.book b.pgn a.pgn --threads 4") == expected));
    CHECK((import_and_export("bookctl import a.book b.pgn && bookctl import a.book a.pgn --memory 1M") ==
           expected));

    {
        book::Store store(sandbox / "spilled.book", book::Store::Access::create);
        CHECK(formats::import_files(store, files, {.memory = 1 << 20}).spilled_run_count > 1);
    }
    CHECK((import_and_export("mv spilled.book a.book") == expected));
    CHECK(sandbox.list_files() == std::vector<std::string>{"a.bin", "a.book", "a.pgn", "b.pgn"});
}
