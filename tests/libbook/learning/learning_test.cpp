#include <catch2/catch.hpp>

#include "storage/editor.hpp"
#include "support/books.hpp"
#include "support/sandbox.hpp"

namespace {

/// The book of the worked example. Each game and each query opens a new handle, so the normal step applies.
struct LearningFixture {
    test::Sandbox sandbox;
    std::filesystem::path file = test::create_example_book(sandbox / "a.book");

    void learn_game(book::Result result, const std::string& line = test::kExampleLine,
                    book::Color side = book::Color::white) const {
        book::Book(file).learn(test::parse_line(line), side, result);
    }
    void learn_win(const std::string& line = test::kExampleLine) const {
        learn_game(book::Result::white_wins, line);
    }
    void learn_loss(const std::string& line = test::kExampleLine) const {
        learn_game(book::Result::black_wins, line);
    }
    [[nodiscard]] std::string get_ratings(const std::string& line = test::kExampleLine) const {
        return test::get_ratings_along(book::Book(file), line);
    }
    [[nodiscard]] std::string get_cycle_moves(const std::string& line) const {
        book::Book book(file);
        book.set("policy", "cycle");
        return test::get_playable_moves(book, line);
    }
    void rate_first_move(const std::string& move, book::Source source, int rating) const {
        book::Store store(file, book::Store::Access::write);
        book::Transaction transaction(store, book::Transaction::Kind::undoable, "rate");
        book::Editor editor(transaction);
        editor.set_rating(book::Position().key(), test::parse_line(move).moves()[0], source,
                          book::points(rating));
        editor.flush();
        transaction.commit();
    }
    /// Gives each of White's moves in `line` a rating of 5.
    void add_line(const std::string& line) const {
        const book::Game game = test::parse_line(line);
        for (std::size_t ply = 0; ply < game.moves().size(); ply += 2)
            test::set_ratings(file, game.prefix(ply).to_uci(), to_coordinates(game.moves()[ply]) + "=5");
    }
};

}  // namespace

TEST_CASE_METHOD(LearningFixture, "a win raises each move, to 7.5 at most") {
    learn_win();
    CHECK(get_ratings() == "7.5 7 7");
    learn_loss();
    CHECK(get_ratings() == "6.5 6 6");
}

TEST_CASE_METHOD(LearningFixture, "a loss lowers each move, by 3 at most, and the excess is discarded") {
    learn_loss();
    CHECK(get_ratings() == "6 5 5");
    for (int i = 0; i < 9; ++i) learn_loss();
    CHECK(get_ratings() == "4 3 3");
    learn_win();
    CHECK(get_ratings() == "5 4 4");
}

TEST_CASE_METHOD(LearningFixture, "a draw, an unfinished game and the other side's result change nothing") {
    learn_game(book::Result::draw);
    learn_game(book::Result::unknown);
    learn_game(book::Result::black_wins, test::kExampleLine, book::Color::black);
    CHECK(get_ratings() == "7 6 6");
}

TEST_CASE_METHOD(LearningFixture, "earlier moves take smaller steps, down to a half") {
    const std::string six = "a3 a6 b3 b6 c3 c6 d3 d6 e3 e6 f3";
    add_line(six);
    learn_loss(six + " f6 g3");
    CHECK(get_ratings(six) == "4.3 4.2 4.1 4 4 4");
    const std::string ten = six + " f6 g3 g6 h3 h6 a4 a5 b4";
    add_line(ten);
    learn_win(ten);
    CHECK(get_ratings(ten) == "5.5 5.5 5.5 5.6 5.7 5.8 5.9 6 6 6");
}

TEST_CASE_METHOD(LearningFixture, "moves count after a transposition, once a game, and none is added") {
    learn_loss("e4 e6 Nc3 c5 f4");
    CHECK(get_ratings() == "6 6 5");
    CHECK(book::Book(file).moves(test::parse_line("e4 e6")).empty());
    learn_loss("Nf3 Nf6 Ng1 Ng8 Nf3");
    CHECK(get_ratings("Nf3") == "4");
}

TEST_CASE_METHOD(LearningFixture,
                 "the handle that learned applies 1.25 times the step, and the file stores the normal step") {
    book::Book book(file, {.preload = GENERATE(false, true)});
    const auto learn_and_get_ratings = [&](book::Result result) {
        book.learn(test::parse_line(test::kExampleLine), book::Color::white, result);
        return test::get_ratings_along(book, test::kExampleLine) + " / " + get_ratings();
    };
    CHECK(learn_and_get_ratings(book::Result::black_wins) == "5.75 4.75 4.75 / 6 5 5");
    CHECK(learn_and_get_ratings(book::Result::draw) == "5.75 4.75 4.75 / 6 5 5");
    CHECK(learn_and_get_ratings(book::Result::black_wins) == "4.5 3.5 3.5 / 5 4 4");
    CHECK(learn_and_get_ratings(book::Result::black_wins) == "4 3 3 / 4 3 3");
    CHECK(learn_and_get_ratings(book::Result::white_wins) == "5.25 4.25 4.25 / 5 4 4");
    test::set_ratings(file, "", "e4=6");
    CHECK(test::get_ratings_along(book, test::kExampleLine) == "6 4.25 4.25");
}

TEST_CASE_METHOD(LearningFixture, "a new base clears a move's learning, unless it comes from games") {
    rate_first_move("h4", book::Source::games, 5);
    learn_loss("h4");
    rate_first_move("h4", book::Source::games, 6);
    CHECK(get_ratings("h4") == "5");
    for (const book::Source source :
         {book::Source::book, book::Source::notes, book::Source::engine, book::Source::hand}) {
        rate_first_move("h4", source, 4);
        CHECK(get_ratings("h4") == "4");
        learn_loss("h4");
    }
    rate_first_move("h4", book::Source::notes, 7);  // A lower-priority source does not change the base.
    CHECK(get_ratings("h4") == "3");
}

TEST_CASE_METHOD(LearningFixture, "learning raises neither a ban nor a 0 from annotations or an engine") {
    rate_first_move("h4", book::Source::notes, 0);
    rate_first_move("a4", book::Source::engine, 0);
    test::set_ratings(file, "", "g4=ban");
    sandbox.run_checked("bookctl config a.book mode=fun");  // A rating of 0 qualifies in this mode.
    for (const char* move : {"h4", "a4", "g4", "d3"}) learn_win(move);
    CHECK(std::vector{get_ratings("h4"), get_ratings("a4"), get_ratings("g4"), get_ratings("d3")} ==
          std::vector<std::string>{"0", "0", "ban", "1"});
}

TEST_CASE_METHOD(LearningFixture,
                 "under cycle a move that lost is suspended until the others have lost too") {
    CHECK(get_cycle_moves("") == "Nf3 c4 d4 e4");
    learn_loss();
    CHECK(get_cycle_moves("") == "Nf3 c4 d4");
    learn_loss("d4");
    learn_loss("c4");
    CHECK(get_cycle_moves("") == "Nf3");
    learn_loss("Nf3");
    CHECK(get_cycle_moves("") == "Nf3 c4 d4 e4");
    CHECK(get_cycle_moves("e4 c5") == "Nf3 c3");
    learn_loss("e4 c5 Nf3");
    CHECK(get_cycle_moves("e4 c5") == "c3");
}

TEST_CASE_METHOD(LearningFixture, "under cycle a move's weight uses the higher of its base and its rating") {
    for (const char* move : {"e4", "d4", "c4", "Nf3"}) learn_loss(move);
    learn_win("Nf3");
    learn_win("Nf3");
    learn_win("b3");
    book::Book book(file);
    book.set("policy", "cycle");
    const test::ByMove chances = test::get_chances_after(book, "");
    CHECK(chances.size() == 4);
    CHECK(chances.at("e4") == Approx(49.0 / (49 + 49 + 36 + 36)));
    CHECK(chances.at("Nf3") == Approx(36.0 / (49 + 49 + 36 + 36)));
}

TEST_CASE_METHOD(LearningFixture, "under cycle a ban on the last active move resumes the others") {
    for (const char* move : {"e4", "d4", "c4"}) learn_loss(move);
    test::set_ratings(file, "", "Nf3=ban");
    CHECK(get_cycle_moves("") == "c4 d4 e4");
}
