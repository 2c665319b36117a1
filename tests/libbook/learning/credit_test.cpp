#include <catch2/catch.hpp>
#include <tuple>

#include "learning/learning_batch.hpp"
#include "random_book.hpp"
#include "storage/raw_access.hpp"
#include "support/sandbox.hpp"

namespace {

std::vector<std::pair<book::Key, std::string>> read_encoded_table(book::Store& store, book::Table table) {
    std::vector<std::pair<book::Key, std::string>> records;
    for (book::RawCursor cursor(store, table); cursor.next();)
        records.emplace_back(cursor.key(), cursor.value());
    return records;
}

}  // namespace

TEST_CASE("learning on several threads equals learning on one, and a replay of the stored games") {
    const test::Sandbox sandbox;
    std::vector<book::GameReport> reports = test::create_random_book(sandbox / "a.book", 800);
    for (book::GameReport& report : reports) report.game.report_time_ms = 1;
    book::LayeredBook layered_book(book::Store(sandbox / "a.book", book::Store::Access::write));
    book::Store& store = layered_book.top();

    const auto learn_and_roll_back = [&](std::size_t thread_count) {
        book::Transaction transaction(store, book::Transaction::Kind::unlogged);
        std::vector<book::GameReport> copies = reports;
        const book::LearningReport report =
            learn_games(transaction, layered_book, copies, {.thread_count = thread_count});
        CHECK(report.uncredited_move_count > 0);
        std::vector<std::tuple<book::Key, book::Move, std::uint32_t, int>> changes;
        changes.reserve(report.changes.size());
        for (const book::RatingChange& change : report.changes)
            changes.emplace_back(change.key, change.move, change.game_index, change.ply);
        CHECK(changes.size() > 1000);

        const auto learning = read_encoded_table(store, book::Table::learning);
        replay_learned_games(transaction, layered_book, store.get_keys(book::Table::learning), 0);
        CHECK((read_encoded_table(store, book::Table::learning) == learning));
        return std::tuple(learning, read_encoded_table(store, book::Table::learned_games), changes,
                          report.uncredited_move_count);
    };
    CHECK((learn_and_roll_back(3) == learn_and_roll_back(1)));
}
