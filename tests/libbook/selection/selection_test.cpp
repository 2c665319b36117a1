#include <catch2/catch.hpp>

#include "storage/editor.hpp"
#include "support/books.hpp"
#include "support/sandbox.hpp"

namespace {

void check_chances(const book::Book& book, const test::ByMove& weights) {
    double sum = 0;
    for (const auto& [move, weight] : weights) sum += weight;
    const test::ByMove chances = test::get_chances_after(book, "");
    REQUIRE(chances.size() == weights.size());
    for (const auto& [move, weight] : weights) CHECK(chances.at(move) == Approx(weight / sum));
}

}  // namespace

TEST_CASE("tournament chances are those of the worked example") {
    const test::Sandbox sandbox;
    const book::Book book(test::create_example_book(sandbox / "a.book"));
    check_chances(book, {{"e4", 49}, {"d4", 49}, {"c4", 36}, {"Nf3", 25}, {"b3", 9}, {"f4", 9}});
    CHECK(test::get_chances_after(book, "").at("e4") == Approx(49.0 / 177));
    test::set_ratings(sandbox / "a.book", "", "b3=4 f4=4 b4=3");
    check_chances(book, {{"e4", 49}, {"d4", 49}, {"c4", 36}, {"Nf3", 25}, {"b3", 16}, {"f4", 16}, {"b4", 9}});
}

TEST_CASE("each mode has its minimum and exponent, and none plays a banned move") {
    const test::Sandbox sandbox;
    test::set_ratings(sandbox / "a.book", "", "e4=4 d4=2.25 c4=1 b4=0.01 a4=0 g4=ban");
    book::Book book(sandbox / "a.book");
    check_chances(book, {{"e4", 1}});
    book.set("mode", "normal");
    check_chances(book, {{"e4", 8}, {"d4", 3.375}});
    book.set("mode", "wide");
    check_chances(book, {{"e4", 4}, {"d4", 2.25}, {"c4", 1}});
    book.set("mode", "fun");
    check_chances(book, {{"e4", 2}, {"d4", 1.5}, {"c4", 1}, {"b4", 0.5}, {"a4", 0.5}});
    book.set("mode", "polyglot");
    check_chances(book, {{"e4", 16}, {"d4", 5.0625}, {"c4", 1}, {"b4", 0.0001}});
    book.set("min-rating", "2.25");
    book.set("exponent", "0");
    check_chances(book, {{"e4", 1}, {"d4", 1}});
    book.set("min-rating", "5");
    CHECK_FALSE(book.pick(book::Game()));
}

TEST_CASE("picks follow the chances") {
    const test::Sandbox sandbox;
    book::Book book(test::create_example_book(sandbox / "a.book"));
    book.seed(1);
    constexpr int kPicks = 5000;
    test::ByMove picks;
    for (int i = 0; i < kPicks; ++i) ++picks[to_san(book::Position(), book.pick(book::Game()).value())];
    CHECK(picks.size() == 6);
    for (const auto& [move, chance] : test::get_chances_after(book, ""))
        CHECK(picks[move] / kPicks == Approx(chance).margin(0.02));
}

TEST_CASE("a seed gives the same moves on every platform") {
    // The standard fixes mt19937_64. Seeded with 1, it begins 0.13, 0.14, 0.45, 0.02, 0.35, 0.91 of its
    // range.
    const test::Sandbox sandbox;
    test::set_ratings(sandbox / "a.book", "", "a3=5 b3=5 c3=5 d3=5 e3=5 f3=5 g3=5 h3=5");
    book::Book book(sandbox / "a.book");
    book.seed(1);
    std::string picks;
    for (int i = 0; i < 6; ++i) picks += to_san(book::Position(), book.pick(book::Game()).value());
    CHECK(picks == "b3b3d3a3c3h3");
}

TEST_CASE("no position is repeated while another move qualifies, and none a third time") {
    const test::Sandbox sandbox;
    test::set_ratings(sandbox / "a.book", "Nf3 Nf6 Ng1", "Ng8=7 d5=3");
    const book::Book book(sandbox / "a.book");
    CHECK(test::get_playable_moves(book, "Nf3 Nf6 Ng1") == "d5");
    test::set_ratings(sandbox / "a.book", "Nf3 Nf6 Ng1", "d5=2");
    CHECK(test::get_playable_moves(book, "Nf3 Nf6 Ng1") == "Ng8");
    CHECK(test::get_playable_moves(book, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1").empty());
}

TEST_CASE("no move is picked past the depth limit") {
    const test::Sandbox sandbox;
    book::Book book(test::create_example_book(sandbox / "a.book"));
    book.set("depth", "3");
    CHECK(book.pick(test::parse_line("e4 c5")));
    book.set("depth", "2");
    CHECK_FALSE(book.pick(test::parse_line("e4 c5")));
}

TEST_CASE("an illegal move under a colliding key is never returned") {
    const test::Sandbox sandbox;
    test::set_ratings(sandbox / "a.book", "", "e4=3");
    book::Store store(sandbox / "a.book", book::Store::Access::write);
    book::Transaction transaction(store, book::Transaction::Kind::undoable, "collide");
    book::Editor editor(transaction);
    editor.set_rating(book::Position().key(), test::parse_line("e4 e5").moves()[1], book::Source::hand,
                      book::points(7));
    editor.flush();
    transaction.commit();
    check_chances(book::Book(sandbox / "a.book"), {{"e4", 1}});
}
