#include "selection/move_cache.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>
#include <tuple>

#include "../learning/random_book.hpp"
#include "support/sandbox.hpp"

TEST_CASE("a preloaded book equals its file while it reloads learning in parts") {
    const test::Sandbox sandbox;
    std::vector<book::GameReport> reports = test::create_random_book(sandbox / "a.book", 900);
    book::LayeredBook writer(book::Store(sandbox / "a.book", book::Store::Access::write));
    book::LayeredBook reader(book::Store(sandbox / "a.book", book::Store::Access::read));
    const auto learn_reports = [&](std::size_t first_index, std::size_t count) {
        book::Transaction transaction(writer.top(), book::Transaction::Kind::unlogged);
        learn_games(transaction, writer, std::span(reports).subspan(first_index, count));
        transaction.commit();
    };
    std::vector<book::Key> keys = reader.top().get_keys(book::Table::moves);
    std::mt19937_64 rng(1);
    book::MoveCache cache;
    const auto count_mismatches = [&](std::size_t probe_count) {
        const book::LayeredBook::ReadScope read_scope(reader);
        cache.refresh(reader);
        std::ranges::shuffle(keys, rng);
        std::vector<book::Choice> actual;
        std::vector<book::Choice> expected;
        const auto get_fields = [](const book::Choice& choice) {
            return std::tuple(choice.move, choice.rating, choice.asleep, choice.weight, choice.surplus);
        };
        return std::ranges::count_if(std::span(keys).first(probe_count), [&](book::Key key) {
            cache.get_choices(reader, key, actual);
            reader.get_choices(key, expected);
            return !std::ranges::equal(actual, expected, {}, get_fields, get_fields);
        });
    };

    learn_reports(0, 800);
    REQUIRE(reader.top().get_keys(book::Table::learning).size() > 5000);  // At least three parts.
    cache.fill(reader);
    CHECK(count_mismatches(1000) == 0);
    learn_reports(800, 50);
    CHECK(count_mismatches(30) == 0);
    learn_reports(850, 50);  // Interrupts the reload.
    CHECK(count_mismatches(keys.size()) == 0);

    book::Transaction transaction(writer.top(), book::Transaction::Kind::unlogged);
    remove_learned_games(transaction, writer, {.latest_count = 400});
    transaction.commit();
    CHECK(count_mismatches(3000) == 0);
}
