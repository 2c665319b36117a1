#include "learning/learning_statistics.hpp"

#include <catch2/catch.hpp>

#include "support/books.hpp"
#include "support/games.hpp"
#include "support/reports.hpp"

TEST_CASE("the rating history follows a base that a later import has changed") {
    const test::Sandbox sandbox;
    const auto import_games = [&](const std::string& moves, int count) {
        std::string pgn;
        for (int round = 0; round < count; ++round)
            pgn += test::make_pgn_game(moves, "1-0", {{"Round", std::to_string(count * 100 + round)}});
        sandbox.write("games.pgn", pgn);
        sandbox.run_checked("bookctl import a.book games.pgn");
    };
    import_games("1. e4", 1);
    sandbox.run_checked("bookctl learn a.book --line e4 --side white --result 0-1 --all-moves");
    const test::Json first_base = test::get_shown_field(sandbox, "a.book", "base")["e4"];
    import_games("1. e4", 50);
    REQUIRE(first_base < 7);
    REQUIRE(test::get_shown_field(sandbox, "a.book", "rating")["e4"] == 6);

    book::LayeredBook layered_book(book::Store(sandbox / "a.book", book::Store::Access::read));
    const std::vector<book::RatingHistoryEntry> history = get_rating_history(layered_book, book::Position());
    REQUIRE(history.size() == 1);
    CHECK(to_string(history[0].before) == "7");
    CHECK(to_string(history[0].after) == "6");
}

TEST_CASE("results are grouped by side and by the first two plies of an unnamed opening") {
    const test::Sandbox sandbox;
    book::Book book(test::create_example_book(sandbox / "a.book"));
    book.learn(test::parse_line("d4 d5"), book::Color::white, book::Result::draw);
    book.learn(test::parse_line("e4 c5 Nf3"), book::Color::white, book::Result::white_wins);
    book.learn(test::parse_line("e4 c5 Nc3"), book::Color::white, book::Result::black_wins);

    book::LayeredBook layered_book(book::Store(sandbox / "a.book", book::Store::Access::read));
    const std::vector<book::OpeningResults> openings = get_results_by_opening(layered_book);
    REQUIRE(openings.size() == 2);
    CHECK(openings[0].name == "1.e4 c5");
    CHECK(std::pair(openings[0].results.wins(), openings[0].results.losses()) == std::pair(1UL, 1UL));
    CHECK(openings[1].name == "1.d4 d5");
    CHECK(openings[1].results.draws() == 1);
}
