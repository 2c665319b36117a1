#include <catch2/catch.hpp>

#include "storage/integrity_check.hpp"
#include "storage/raw_access.hpp"
#include "support/books.hpp"
#include "support/sandbox.hpp"

namespace {

std::optional<book::ErrorCode> get_open_error(const test::Sandbox& sandbox, const std::string& name) {
    const std::string original_bytes = sandbox.read(name);
    const auto code =
        test::get_error_code([&] { return book::Store(sandbox / name, book::Store::Access::create); });
    CHECK(test::get_error_code([&] { return book::Book(sandbox / name); }) == code);
    CHECK((sandbox.read(name) == original_bytes));
    CHECK(sandbox.list_files() == std::vector{name});
    return code;
}

std::string dump_records(book::Store& store) {
    std::string dump;
    for (const book::Table table : book::kAllTables) {
        for (book::RawCursor cursor(store, table); cursor.next();)
            dump.append(std::to_string(cursor.key())).append(cursor.value());
    }
    return dump;
}

}  // namespace

TEST_CASE("a foreign or newer file is rejected and not modified") {
    const test::Sandbox sandbox;
    SECTION("text") {
        sandbox.write("a.book", "1. e4 e5 *\n");
        CHECK(get_open_error(sandbox, "a.book") == book::ErrorCode::not_a_book);
    }
    SECTION("another program's database") {
        sandbox.run_checked("sqlite3 a.book 'CREATE TABLE moves (a)'");
        CHECK(get_open_error(sandbox, "a.book") == book::ErrorCode::not_a_book);
    }
    SECTION("no format version") {
        test::create_example_book(sandbox / "a.book");
        sandbox.run_checked("sqlite3 a.book 'PRAGMA user_version = 0'");
        CHECK(get_open_error(sandbox, "a.book") == book::ErrorCode::damaged);
    }
    SECTION("a newer format") {
        test::create_example_book(sandbox / "a.book");
        sandbox.run_checked("sqlite3 a.book 'PRAGMA user_version = 99'");
        CHECK(get_open_error(sandbox, "a.book") == book::ErrorCode::newer_format);
    }
}

TEST_CASE("a missing book is not created by opening it") {
    const test::Sandbox sandbox;
    CHECK(test::get_error_code([&] { return book::Book(sandbox / "a.book"); }) == book::ErrorCode::not_found);
    CHECK(test::get_error_code([&] { return book::Store(sandbox / "a.book", book::Store::Access::write); }) ==
          book::ErrorCode::not_found);
    CHECK(sandbox.list_files().empty());
}

TEST_CASE("a flipped bit either changes no record or is detected") {
    const test::Sandbox sandbox;
    book::Book(test::create_example_book(sandbox / "a.book"))
        .learn(test::parse_line(test::kExampleLine), book::Color::white, book::Result::white_wins);
    book::Store valid_store(sandbox / "a.book", book::Store::Access::read);
    REQUIRE(check_integrity(valid_store).empty());
    const std::string records = dump_records(valid_store);

    const std::string bytes = sandbox.read("a.book");
    int detected_count = 0;
    for (std::size_t offset = 0; offset < bytes.size(); offset += 7) {
        if (bytes[offset] == 0) continue;  // Mostly unused space.
        std::string flipped = bytes;
        flipped[offset] = static_cast<char>(flipped[offset] ^ 1 << offset % 8);
        sandbox.write("b.book", flipped);
        bool is_valid = false;
        test::get_error_code([&] {
            book::Store store(sandbox / "b.book", book::Store::Access::read);
            is_valid = check_integrity(store).empty();
        });
        detected_count += is_valid ? 0 : 1;
        if (!is_valid) continue;
        INFO("byte " << offset);
        book::Store store(sandbox / "b.book", book::Store::Access::read);
        REQUIRE((dump_records(store) == records));
    }
    CHECK(detected_count > 100);
}
