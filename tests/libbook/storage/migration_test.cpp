#include "storage/migration.hpp"

#include <atomic>
#include <catch2/catch.hpp>
#include <latch>
#include <thread>

#include "storage/integrity_check.hpp"
#include "storage/salvage.hpp"
#include "storage/undo.hpp"
#include "support/books.hpp"
#include "support/sandbox.hpp"

namespace {

constexpr book::Key kNameCount = 300;
std::atomic<book::Key> conversion_count = 0;

/// A conversion of the table `names` whose result shows how often and in which order it was applied.
template <char kSuffix>
void append_to_name(book::ByteReader& old_value, book::ByteWriter& new_value) {
    ++conversion_count;
    new_value.write_string(old_value.read_string());
    new_value.write_string(std::string(old_value.read_string()) + kSuffix);
}

void fail_on_last_name(book::ByteReader& old_value, book::ByteWriter& new_value) {
    if (old_value.remaining().contains(std::to_string(kNameCount - 1)))
        throw book::Error(book::ErrorCode::io, "injected failure");
    append_to_name<'!'>(old_value, new_value);
}

/// A version 1 book without the table `evaluations`, whose names span several pages. Key 0 was first named
/// "original", and an undoable command renamed it.
struct OldBook {
    const book::FileFormat version_1{};
    const book::FileFormat version_2{{{.created_tables = {book::Table::evaluations},
                                       .conversions = {{book::Table::names, append_to_name<'a'>}}}}};
    const book::FileFormat version_3{
        {version_2.steps[0], {.conversions = {{book::Table::names, append_to_name<'b'>}}}}};
    const test::Sandbox sandbox;

    OldBook() {
        {
            book::Store store(sandbox / "a.book", book::Store::Access::create, version_1);
            book::RecordBatch<book::Table::names> batch;
            for (book::Key key = 0; key < kNameCount; ++key)
                batch.add(key, book::OpeningName{"A00", key == 0 ? "original" : std::to_string(key)});
            book::Transaction import_transaction(store, book::Transaction::Kind::permanent, "import");
            import_transaction.put(batch);
            import_transaction.commit();
            book::Transaction rename_transaction(store, book::Transaction::Kind::undoable, "rename");
            rename_transaction.put<book::Table::names>(0, {"A00", "0"});
            rename_transaction.commit();
        }
        sandbox.run_checked("sqlite3 a.book 'DROP TABLE scores'");
        conversion_count = 0;
    }

    [[nodiscard]] book::Store open_store(const book::FileFormat& format) const {
        return {sandbox / "a.book", book::Store::Access::write, format};
    }

    static void write_setting(book::Store& store, const std::string& name = "mode") {
        book::Transaction transaction(store, book::Transaction::Kind::unlogged);
        transaction.set_setting(name, "wide");
        transaction.commit();
    }

    /// Checks by scan and by lookup that every name has `suffix`.
    static void check_names(book::Store& store, const std::string& suffix) {
        book::Key key = 0;
        for (book::Cursor<book::Table::names> cursor(store); cursor.next(); ++key) {
            REQUIRE(cursor.get_record().name == std::to_string(key) + suffix);
            REQUIRE(store.get_view<book::Table::names>(key) == cursor.records());
        }
        CHECK(key == kNameCount);
    }
};

}  // namespace

TEST_CASE_METHOD(OldBook, "reading an older book converts its records and leaves the file unmodified") {
    const std::string bytes = sandbox.read("a.book");
    {
        book::Store store(sandbox / "a.book", GENERATE(book::Store::Access::read, book::Store::Access::write),
                          version_3);
        CHECK(store.get_format_version() == 1);
        check_names(store, "ab");
        CHECK(store.is_empty(book::Table::evaluations));
        CHECK(store.get<book::Table::evaluations>(1).empty());
        CHECK(check_integrity(store).empty());
    }
    CHECK((sandbox.read("a.book") == bytes));
}

TEST_CASE_METHOD(OldBook, "the first write applies the pending migration steps in order") {
    if (GENERATE(false, true)) {
        book::Store intermediate = open_store(version_2);
        write_setting(intermediate, "policy");
        CHECK(intermediate.get_format_version() == 2);
    }
    book::Store store = open_store(version_3);
    book::Transaction transaction(store, book::Transaction::Kind::unlogged);
    transaction.put<book::Table::evaluations>(1, {{}, 25, 1, "engine"});
    transaction.commit();

    conversion_count = 0;
    store = open_store(version_3);
    check_names(store, "ab");
    CHECK(conversion_count == 0);
    CHECK(store.get<book::Table::evaluations>(1).at(0).centipawns == 25);
    CHECK(check_integrity(store).empty());
    CHECK(sandbox.run_checked("sqlite3 a.book 'PRAGMA user_version'").out == "3\n");
}

TEST_CASE_METHOD(OldBook, "a migration converts the undo history") {
    book::Store store = open_store(version_3);
    book::Transaction transaction(store, book::Transaction::Kind::unlogged);
    toggle_log_entry(transaction, store.get_metadata().last_log_id);
    transaction.commit();
    CHECK(store.get_view<book::Table::names>(0).decode_single().name == "originalab");
}

TEST_CASE_METHOD(OldBook, "a failing migration step leaves the old book") {
    const book::FileFormat failing{
        {version_2.steps[0], {.conversions = {{book::Table::names, fail_on_last_name}}}}};
    const std::string bytes = sandbox.read("a.book");
    {
        book::Store store = open_store(failing);
        CHECK(test::get_error_code([&] { write_setting(store); }) == book::ErrorCode::io);
        CHECK(conversion_count > kNameCount);
        CHECK(store.get_format_version() == 1);
        CHECK(store.get_view<book::Table::names>(0).decode_single().name == "0a!");
    }
    CHECK((sandbox.read("a.book") == bytes));
}

TEST_CASE_METHOD(OldBook, "a transaction that rolls back or changes nothing does not migrate") {
    book::Store store = open_store(version_3);
    {
        book::Transaction transaction(store, book::Transaction::Kind::undoable, "test");
        GENERATE(false, true) ? transaction.commit() : transaction.set_setting("mode", "wide");
    }
    CHECK(store.get_format_version() == 1);
    check_names(store, "ab");
    CHECK(store.is_empty(book::Table::evaluations));
    write_setting(store);
    CHECK(store.get_format_version() == 3);
    check_names(store, "ab");
}

TEST_CASE_METHOD(OldBook, "concurrent writers migrate a book once") {
    constexpr std::size_t kWriterCount = 4;
    std::vector<std::optional<book::ErrorCode>> errors(kWriterCount);
    {
        std::latch all_open(kWriterCount);
        std::vector<std::jthread> writers;
        writers.reserve(kWriterCount);
        for (std::size_t i = 0; i < kWriterCount; ++i) {
            writers.emplace_back([&, i, store = open_store(version_2)]() mutable {
                all_open.arrive_and_wait();
                errors[i] = test::get_error_code([&] { write_setting(store, std::to_string(i)); });
            });
        }
    }
    CHECK(errors == std::vector<std::optional<book::ErrorCode>>(kWriterCount));
    CHECK(conversion_count == kNameCount + 1);  // One more for the undo chunk.
    book::Store store = open_store(version_2);
    check_names(store, "a");
    CHECK(store.get<book::Table::settings>(book::kSingletonKey).size() == kWriterCount);
}

TEST_CASE_METHOD(OldBook, "open stores detect a migration by another connection") {
    book::Store reader = open_store(version_3);
    book::Store outdated = open_store(version_2);
    check_names(reader, "ab");
    check_names(outdated, "a");
    book::Store writer = open_store(version_3);
    write_setting(writer);

    check_names(reader, "ab");
    CHECK(test::get_error_code([&] { outdated.get_metadata(); }) == book::ErrorCode::newer_format);
    CHECK(test::get_error_code([&] { write_setting(outdated); }) == book::ErrorCode::newer_format);
    write_setting(writer, "policy");  // The failed calls hold no lock.
}

TEST_CASE_METHOD(OldBook, "a salvage migrates an older book, even without its header") {
    if (GENERATE(false, true)) sandbox.write("a.book", sandbox.read("a.book").replace(0, 100, 100, '\0'));
    book::Store store(sandbox / "salvaged.book", book::Store::Access::create, version_3);
    book::Transaction transaction(store, book::Transaction::Kind::permanent, "verify");
    for (const book::TableSalvageResult& result : salvage_book(sandbox / "a.book", transaction))
        CHECK(result.lost_key_fraction == 0);
    transaction.commit();
    CHECK(store.get_format_version() == 3);
    check_names(store, "ab");
}

TEST_CASE("a conversion of moves also applies to the delta and undo tables") {
    const book::FileFormat format{{{.conversions = {{book::Table::moves, append_to_name<'a'>}}}}};
    const book::Migration migration(format, 1);
    for (const book::Table table : book::kAllTables) {
        CHECK(migration.converts_table(table) ==
              (table == book::Table::moves || table == book::Table::delta || table == book::Table::undo));
    }
}
