#include <map>
#include <random>
#include <ranges>
#include <set>

#include "base/key_sort.hpp"
#include "storage/integrity_check.hpp"
#include "storage/transaction.hpp"
#include "storage/undo.hpp"
#include "support/property.hpp"
#include "support/sandbox.hpp"

namespace {

using NameModel = std::map<book::Key, std::string>;

NameModel scan_names(book::Store& store, book::Key first_key = 0) {
    NameModel names;
    for (book::Cursor<book::Table::names> cursor(store, first_key); cursor.next();)
        names.emplace(cursor.key(), cursor.get_record().name);
    return names;
}

/// Generates keys that are uniform, clustered, or at the ends of the key space.
book::Key generate_skewed_key(std::mt19937_64& rng) {
    const book::Key small_key = rng() % 200;
    const std::array<book::Key, 4> keys = {small_key, ~small_key, small_key << 56, rng()};
    return keys[rng() % 4];
}

/// Applies the same random writes and erasures to `transaction` and `model`.
void write_random_names(std::mt19937_64& rng, book::Transaction& transaction, NameModel& model) {
    if (rng() % 8 == 0) {
        transaction.clear(book::Table::names);
        model.clear();
    }
    NameModel changes;  // An empty name is an erasure.
    for (std::size_t count = 1 + rng() % 300; count > 0; --count) {
        const std::size_t max_length = rng() % 50 == 0 ? 9000 : 200;
        const std::size_t length = rng() % 3 == 0 ? 0 : rng() % max_length;
        changes[generate_skewed_key(rng)] = std::string(length, static_cast<char>(rng()));
    }
    book::RecordBatch<book::Table::names> batch;
    for (const auto& [key, name] : changes) {
        name.empty() ? batch.add_erasure(key) : batch.add(key, book::OpeningName{"A00", name});
        model[key] = name;
    }
    std::erase_if(model, [](const auto& record) { return record.second.empty(); });
    transaction.put(batch);
    for (const auto& [key, name] : changes)
        RC_ASSERT(transaction.store().get<book::Table::names>(key).value_or(book::OpeningName{}).name ==
                  name);
}

}  // namespace

TEST_CASE("a table behaves like a map across commits, rollbacks and reopening") {
    test::check_property(25, [] {
        std::mt19937_64 rng(test::generate_index(1'000'000));
        const test::Sandbox sandbox;
        book::Store store(sandbox / "a.book", book::Store::Access::create);
        NameModel committed;
        for (int round = 0; round < 8; ++round) {
            NameModel model = committed;
            {
                book::Transaction transaction(store, book::Transaction::Kind::undoable, "test");
                write_random_names(rng, transaction, model);
                if (round == 0 || rng() % 4 != 0) {
                    transaction.commit();
                    committed = model;
                }
            }
            if (rng() % 2 == 0) store = store.reopen(book::Store::Access::write);
            RC_ASSERT(scan_names(store) == committed);
            const book::Key first_key = generate_skewed_key(rng);
            RC_ASSERT(scan_names(store, first_key) ==
                      NameModel(committed.lower_bound(first_key), committed.end()));
        }
    });
}

TEST_CASE("restoring log entries in reverse order reproduces each earlier state") {
    test::check_property(10, [] {
        std::mt19937_64 rng(test::generate_index(1'000'000));
        book::Store store = book::Store::create_in_memory("test");
        std::vector<NameModel> states(1);
        for (int round = 0; round < 4; ++round) {
            NameModel model = states.back();
            book::Transaction transaction(store, book::Transaction::Kind::undoable, "test");
            write_random_names(rng, transaction, model);
            write_random_names(rng, transaction, model);
            if (transaction.has_changes()) states.push_back(model);
            transaction.commit();
        }
        const auto toggle = [&](std::uint64_t log_id) {
            book::Transaction transaction(store, book::Transaction::Kind::unlogged);
            toggle_log_entry(transaction, log_id);
            transaction.commit();
        };
        std::size_t state_index = states.size() - 1;
        while (const auto latest = find_latest_active_log_entry(store)) {
            toggle(latest->id);
            RC_ASSERT(!has_undo_data(store, latest->id));
            RC_ASSERT(scan_names(store) == states.at(--state_index));
        }
        RC_ASSERT(state_index == 0U);
        while (const auto undone = find_redoable_log_entry(store)) {
            toggle(undone->id);
            RC_ASSERT(scan_names(store) == states.at(++state_index));
        }
        RC_ASSERT(state_index == states.size() - 1);
    });
}

TEST_CASE("scans and lookups of moves include the delta table") {
    test::check_property(10, [] {
        std::mt19937_64 rng(test::generate_index(1'000'000));
        book::Store store = book::Store::create_in_memory("test");
        std::map<book::Key, std::uint64_t> game_counts;
        bool has_used_delta = false;
        for (const std::size_t key_count : {2000U, 40U, 1U, 60U, 900U, 30U}) {
            std::set<book::Key> keys;
            while (keys.size() < key_count) keys.insert(generate_skewed_key(rng));
            const book::MoveEntryEncoding::SingleGameEntry entry(book::Move::from_code(796),
                                                                 book::Outcome::win);
            book::RecordBatch<book::Table::moves> batch;
            for (const book::Key key : keys) {
                batch.add(key, entry.view());
                ++game_counts[key];
            }
            book::Transaction transaction(store, book::Transaction::Kind::permanent, "import");
            transaction.expect_positions(key_count);
            transaction.merge(batch);
            transaction.commit();
            has_used_delta |= !store.is_empty(book::Table::delta);

            const book::Key first_key = rng() % 2 == 0 ? 0 : generate_skewed_key(rng);
            book::Cursor<book::Table::moves> cursor(store, first_key);
            for (const auto& [key, game_count] :
                 std::ranges::subrange(game_counts.lower_bound(first_key), game_counts.end())) {
                RC_ASSERT(cursor.next() && cursor.key() == key);
                RC_ASSERT(cursor.records().decode_single().counts.games() == game_count);
                RC_ASSERT(store.get_entries(key).at(0).counts.games() == game_count);
            }
            RC_ASSERT(!cursor.next());
        }
        RC_ASSERT(has_used_delta);
        RC_ASSERT(check_integrity(store).empty());
    });
}

TEST_CASE("sorting by key equals a stable sort for any key distribution") {
    struct Item {
        book::Key key;
        std::size_t original_index;
        bool operator==(const Item&) const = default;
    };
    std::mt19937_64 rng(1);
    for (const std::size_t count : {0U, 1U, 2U, 65U, 66U, 300U, 5000U}) {
        for (const book::Key mask : {~0UL, 0UL, 0xffUL, 0xc0000000000000ffUL}) {
            std::vector<Item> items;
            items.reserve(count);
            for (std::size_t i = 0; i < count; ++i) items.push_back({generate_skewed_key(rng) & mask, i});
            std::vector<Item> expected = items;
            std::ranges::stable_sort(expected, {}, &Item::key);
            book::sort_by_key(items);
            REQUIRE((items == expected));
        }
    }
}
