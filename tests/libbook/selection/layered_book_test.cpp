#include <catch2/catch.hpp>

#include "support/books.hpp"
#include "support/games.hpp"
#include "support/sandbox.hpp"

TEST_CASE("the highest book with more than placeholders supplies all the moves, and the top one learns") {
    const test::Sandbox sandbox;
    test::create_example_book(sandbox / "big.book");
    const std::string big = sandbox.read("big.book");
    test::set_ratings(sandbox / "top.book", "e4 c5", "Nc3=4");
    const book::OpenOptions options{.preload = GENERATE(false, true), .under = {sandbox / "big.book"}};
    book::Book layered_book(sandbox / "top.book", options);
    CHECK(test::get_playable_moves(layered_book, "") == "Nf3 b3 c4 d4 e4 f4");
    CHECK(test::get_playable_moves(layered_book, "e4 c5") == "Nc3");
    CHECK(test::get_playable_moves(layered_book, "e4 c5 Nc3 e6") == "Bc4 Nf3 f4 g3");

    layered_book.learn(test::parse_line(test::kExampleLine), book::Color::white, book::Result::black_wins);
    CHECK(test::get_ratings_along(book::Book(sandbox / "top.book", options), test::kExampleLine) == "6 3 5");
    CHECK((sandbox.read("big.book") == big));

    test::set_ratings(sandbox / "top.book", "e4 c5 Nc3 e6", "f4=7");
    CHECK(test::get_ratings_along(book::Book(sandbox / "top.book", options), test::kExampleLine) == "6 3 7");
}

TEST_CASE("a preloaded book answers as the file does, also after others have changed it") {
    const test::Sandbox sandbox;
    sandbox.write("a.pgn", test::generate_random_pgn(0, 100));
    sandbox.write("b.pgn", test::generate_random_pgn(100, 50));
    sandbox.run_checked("bookctl import a.book a.pgn && bookctl config a.book mode=fun");
    const book::Book plain(sandbox / "a.book");
    const book::Book preloaded(sandbox / "a.book", {.preload = true});
    const auto probe_all = [](const book::Book& book) {
        std::vector<std::tuple<int, int, double>> all;
        std::vector<book::Choice> choices;
        for (std::uint64_t seed = 0; seed < 160; seed += 3) {
            const book::Game game = test::generate_random_game(seed, 30, 6);
            for (const book::Key key : game.keys()) {
                book.probe(key, choices);
                for (const book::Choice& c : choices)
                    all.emplace_back(c.move.code(), c.rating.hundredths(), c.chance);
            }
        }
        for (const book::Key extreme : {book::Key{0}, ~book::Key{0}}) {
            book.probe(extreme, choices);
            CHECK(choices.empty());
        }
        return all;
    };
    auto before = probe_all(plain);
    CHECK((probe_all(preloaded) == before));
    for (const std::string change : {"learn a.book a.pgn --both", "import a.book b.pgn", "set a.book Na3=ban",
                                     "undo a.book", "forget a.book", "config a.book mode=wide"}) {
        INFO(change);
        sandbox.run_checked("bookctl " + change);
        const auto now = probe_all(plain);
        CHECK((now != std::exchange(before, now)));
        CHECK((probe_all(preloaded) == now));
    }
}
