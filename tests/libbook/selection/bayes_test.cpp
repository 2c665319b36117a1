#include "selection/bayes.hpp"

#include <catch2/catch.hpp>
#include <cmath>

#include "book/book.hpp"
#include "storage/editor.hpp"

namespace {

/// A book of first moves that learns one game at a time.
class FirstMoveBook {
public:
    explicit FirstMoveBook(std::initializer_list<std::pair<const char*, int>> bases) {
        for (const auto& [san, base] : bases) set_base(san, base);
    }

    void set_base(const char* san, int base) {
        book::Transaction transaction(layered_book_.top(), book::Transaction::Kind::undoable);
        book::Editor editor(transaction);
        editor.set_rating(start_.key(), parse_move(start_, san), book::Source::hand, book::points(base));
        editor.flush();
        transaction.commit();
    }

    FirstMoveBook& learn(const char* san, book::Outcome outcome, std::size_t games = 1, int elo_gap = 0) {
        book::LearnedGame learned_game =
            make_learned_game(start_, std::array{parse_move(start_, san)}, book::Color::white, outcome);
        learned_game.elo_gap = elo_gap;
        std::vector<book::GameReport> reports(games, {learned_game});
        book::Transaction transaction(layered_book_.top(), book::Transaction::Kind::unlogged);
        learn_games(transaction, layered_book_, reports, {.credit = book::CreditRule::all});
        transaction.commit();
        return *this;
    }

    void forget_last(std::size_t games) {
        book::Transaction transaction(layered_book_.top(), book::Transaction::Kind::undoable);
        remove_learned_games(transaction, layered_book_, {.latest_count = games});
        transaction.commit();
    }

    double get_chance(const char* san) {
        const auto moves =
            layered_book_.get_moves(start_, book::ResolvedSettings({.policy = book::Policy::bayes}));
        return find_move(moves, parse_move(start_, san))->chance;
    }

private:
    book::Position start_;
    book::LayeredBook layered_book_{book::Store::create_in_memory("first moves")};
};

FirstMoveBook create_equal_move_book() {
    return FirstMoveBook{{"e4", 5}, {"d4", 5}};
}

}  // namespace

TEST_CASE("bayes gives two unplayed moves the chances of two normal samples") {
    // Ten Elo a rating point, and samples with a standard deviation of 0.4 x 40.
    const int gap = GENERATE(0, 1, 2, 4);
    FirstMoveBook moves{{"e4", 7}, {"d4", 7 - gap}};
    CHECK(moves.get_chance("d4") == Approx(std::erfc(10.0 * gap / (16 * 2)) / 2).margin(1e-5));
}

TEST_CASE("bayes gives the chances that Monte Carlo sampling gives") {
    FirstMoveBook moves{{"e4", 7}, {"d4", 6}, {"c4", 6}, {"b3", 4}};
    book::Rng rng(1);
    std::normal_distribution<double> noise(0, 16);
    constexpr int kSampleCount = 40'000;
    int maximum_count = 0;
    for (int i = 0; i < kSampleCount; ++i)
        maximum_count +=
            70 + noise(rng) > std::max({60 + noise(rng), 60 + noise(rng), 40 + noise(rng)}) ? 1 : 0;
    CHECK(moves.get_chance("e4") == Approx(1.0 * maximum_count / kSampleCount).margin(0.01));
}

TEST_CASE("bayes qualifies a move by its base, whatever it has lost or won") {
    FirstMoveBook moves{{"e4", 3}, {"d4", 7}, {"g4", 2}};
    moves.learn("e4", book::Outcome::loss, 20).learn("g4", book::Outcome::win, 20);
    CHECK(moves.get_chance("e4") > 0);
    CHECK(moves.get_chance("g4") == 0);
    CHECK(moves.get_chance("e4") + moves.get_chance("d4") == Approx(1));
}

TEST_CASE("bayes counts a result by the strength of the opponent") {
    const auto get_chance_after = [](book::Outcome outcome, int gap) {
        return create_equal_move_book().learn("e4", outcome, 3, gap).get_chance("e4");
    };
    CHECK(get_chance_after(book::Outcome::draw, 0) > 0.49);
    CHECK(get_chance_after(book::Outcome::draw, 300) > 0.55);
    CHECK(get_chance_after(book::Outcome::draw, -300) < 0.45);
    CHECK(get_chance_after(book::Outcome::win, 300) > get_chance_after(book::Outcome::win, 0));
    CHECK(get_chance_after(book::Outcome::loss, 0) < get_chance_after(book::Outcome::loss, 300));
    CHECK(get_chance_after(book::Outcome::loss, 300) < 0.5);
}

TEST_CASE("a game's score residual is its score minus the Elo formula's expectation") {
    const int gap = GENERATE(-1000, -400, 0, 35, 1000);
    const double residual =
        1.0 * make_game_statistics(book::Outcome::win, gap).score_residual / book::BayesStatistics::kOne;
    CHECK(residual == Approx(1 - 1 / (1 + std::pow(10, gap / 400.0))).margin(1e-4));
}

TEST_CASE("bayes abandons a move that won 2,000 games within 300 losses") {
    FirstMoveBook moves = create_equal_move_book();
    CHECK(moves.learn("e4", book::Outcome::win, 2000).get_chance("e4") > 0.99);
    CHECK(moves.learn("e4", book::Outcome::loss, 300).get_chance("e4") < 0.5);
}

TEST_CASE("forgetting games restores the earlier bayes probabilities exactly") {
    FirstMoveBook moves = create_equal_move_book();
    moves.learn("e4", book::Outcome::win, 9, 120).learn("d4", book::Outcome::draw, 40, -50);
    if (GENERATE(false, true)) moves.set_base("d4", 6);
    const double before = moves.get_chance("e4");
    REQUIRE(moves.learn("e4", book::Outcome::loss, 5).get_chance("e4") < before);
    moves.forget_last(5);
    CHECK(moves.get_chance("e4") == before);
}
