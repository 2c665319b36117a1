#include <catch2/catch.hpp>

#include "book/book.hpp"
#include "support/books.hpp"
#include "support/sandbox.hpp"

TEST_CASE("find_blunders uses the settings and layers of a Book") {
    const test::Sandbox sandbox;
    const std::filesystem::path file = sandbox / "a.book";
    test::set_ratings(file, "", "f3=7");
    test::set_ratings(file, "f3", "e5=7");
    test::set_ratings(file, "f3 e5",
                      "g4=2 Nc3=7");  // 2.g4 allows mate, and qualifies only in the wider modes.
    const book::BlunderRules rules{.loss = 500, .limit = 500};

    book::Book book(file);
    book.set("mode", "wide");
    CHECK(find_blunders(book, rules).empty());  // The book has no evaluations yet.
    REQUIRE(sandbox.run("bookctl check a.book --engine stockfish --nodes 2000 --mode wide").status == 1);

    const std::vector<book::Blunder> blunders = find_blunders(book, rules);
    REQUIRE(blunders.size() == 1);
    CHECK(blunders[0].line.to_san() == "1.f3 e5");
    CHECK(to_san(blunders[0].line.position(), blunders[0].played.move) == "g4");
    CHECK(blunders[0].concerns_mate());
    CHECK(find_blunders(book, {.loss = 500, .limit = 500, .side = book::Color::black}).empty());

    book.set("mode", "tournament");
    CHECK(find_blunders(book, rules).empty());

    test::set_ratings(sandbox / "top.book", "", "f3=7");
    book::Book layered_book(sandbox / "top.book", {.under = {file}});
    layered_book.set("mode", "wide");
    CHECK(find_blunders(layered_book, rules).size() == 1);
}
