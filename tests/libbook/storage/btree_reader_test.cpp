#include "storage/btree_reader.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "storage/connection.hpp"
#include "storage/raw_access.hpp"
#include "storage/transaction.hpp"
#include "support/sandbox.hpp"

TEST_CASE("the direct search of a B-tree returns the same rows as SQLite") {
    // The trees have one, two and three levels. One record has overflow blocks.
    const book::Key record_count = GENERATE(book::Key{1}, book::Key{300}, book::Key{6000});
    const book::Key key_step = book::kMaxKey / record_count;
    const test::Sandbox sandbox;
    book::Store store(sandbox / "a.book", book::Store::Access::create);
    {
        book::Transaction transaction(store, book::Transaction::Kind::unlogged);
        book::RecordBatch<book::Table::names> batch;
        for (book::Key i = 0; i < record_count; ++i)
            batch.add(i * key_step, book::OpeningName{"A00", std::string(i == 7 ? 9000 : 400, 'x')});
        transaction.put(batch);
        transaction.commit();
    }
    const book::Snapshot snapshot(store);
    book::Connection& connection = book::RawAccess::get_connection(store);
    book::Database& database = connection.database();
    const auto root = database.query_integer("SELECT rootpage FROM sqlite_master WHERE name = 'names'");
    book::BTreeReader reader(connection.file(), static_cast<std::uint32_t>(root));
    book::Statement query(database, "SELECT page FROM names WHERE first_key <= ? ORDER BY first_key DESC");

    // Ascending row ids, which read ahead, at each row's boundary; then random ones.
    std::vector<std::int64_t> row_ids;
    for (book::Statement rows(database, "SELECT first_key FROM names"); rows.step();) {
        if (!row_ids.empty()) row_ids.push_back(rows.get_integer(0) - 1);
        row_ids.push_back(rows.get_integer(0));
    }
    std::mt19937_64 rng(1);
    for (int i = 0; i < 1000; ++i) row_ids.push_back(static_cast<std::int64_t>(rng()));
    std::size_t mismatch_count = 0;
    for (const std::int64_t row_id : row_ids) {
        query.bind(1, row_id).step();
        const std::string_view expected = query.get_bytes(0);
        if (reader.find_page(row_id) != (expected.size() > book::kBlockBytes ? "" : expected))
            ++mismatch_count;
        query.reset();
    }
    CHECK(mismatch_count == 0);
    if (record_count > 7) CHECK(store.get<book::Table::names>(7 * key_step)->name.size() == 9000);
}
