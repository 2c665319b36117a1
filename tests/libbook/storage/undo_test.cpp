#include "storage/undo.hpp"

#include <catch2/catch.hpp>
#include <random>

TEST_CASE("undo and redo follow two stacks, and the latest log entry skips all undone ones") {
    book::Store store = book::Store::create_in_memory("book");
    std::vector<std::uint64_t> active_ids{0};
    std::vector<std::uint64_t> redoable_ids{0};
    std::uint64_t last_id = 0;
    std::mt19937_64 rng(1);
    for (int step = 0; step < 1000; ++step) {
        using enum book::Transaction::Kind;
        const std::uint64_t action = rng() % 8;
        auto& source = action < 5 ? active_ids : redoable_ids;
        if (action < 2 || source.size() == 1) {
            book::Transaction transaction(store, undoable, "name");
            transaction.put<book::Table::names>(1, book::OpeningName{"A00", std::to_string(step)});
            transaction.commit();
            active_ids.push_back(++last_id);
            redoable_ids.resize(1);
        } else {
            book::Transaction transaction(store, unlogged);
            toggle_log_entry(transaction, source.back());
            transaction.commit();
            (action < 5 ? redoable_ids : active_ids).push_back(source.back());
            source.pop_back();
        }
        REQUIRE(find_latest_active_log_entry(store).value_or(book::LogEntryWithId{}).id == active_ids.back());
        REQUIRE(find_redoable_log_entry(store).value_or(book::LogEntryWithId{}).id == redoable_ids.back());
        const std::uint64_t previous_id = active_ids.rbegin()[active_ids.back() == last_id ? 1 : 0];
        REQUIRE(store.get<book::Table::log>(last_id)->preceding_undone_count == last_id - 1 - previous_id);
    }
}
