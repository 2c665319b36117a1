#include "formats/graph/position_table.hpp"

#include <catch2/catch.hpp>

#include "graph/continuations.hpp"
#include "libbook/graph/memory_book.hpp"

TEST_CASE("the position table has the moves that the layers supply") {
    test::MemoryBook layers;
    layers.rate_line("e4 e5").rate_line("d4");
    test::MemoryBook lower;
    layers.add_lower_layer(std::move(lower.rate_line("c4 c5").top()));
    const formats::PositionTable table(layers,
                                       {.bytes = GENERATE(std::size_t{1}, formats::kDefaultMemoryBytes)});
    CHECK(table.size() == 3);
    CHECK(table.move_count() == 4);
    CHECK(sum_position_counts(layers) == 4);
    formats::PositionTable::Reader reader(table);
    const auto get_entries = [&](const std::string& moves) {
        std::string buffer;
        return table.unpack(reader.get_slot(reader.find(test::get_key_after(moves))).entries, buffer)
            .to_vector();
    };
    CHECK(get_entries("") == layers.top().get_entries(book::Position().key()));
    CHECK(get_entries("c4").at(0).move == test::get_last_move("c4 c5"));
    CHECK(reader.find(test::get_key_after("d4")) == formats::PositionTable::kInvalidSlot);
}

TEST_CASE("the position table finds exactly the stored keys, including the extreme ones") {
    constexpr auto kInvalidSlot = formats::PositionTable::kInvalidSlot;
    const auto key_count = GENERATE(0U, 2U, 2000U);
    const auto limit_bytes = GENERATE(std::size_t{64} << 10, formats::kDefaultMemoryBytes);
    book::Rng rng(1);
    std::set<book::Key> keys;
    if (key_count > 0) keys = {0, ~book::Key{0}};
    while (keys.size() < key_count) keys.insert(rng());
    const book::MoveEntryEncoding::SingleGameEntry entry(test::get_last_move("e4"), book::Outcome::draw);
    const formats::PositionTable table(keys.size(), {.bytes = limit_bytes}, [&](const auto& add) {
        for (const book::Key key : keys) add(key, entry.view());
    });

    formats::PositionTable::Reader reader(table);
    formats::PositionTable::SlotIndex slot = 0;
    CHECK(std::ranges::all_of(keys, [&](book::Key key) {
        const formats::PositionTable::SlotIndex expected_slot = slot++;
        return table.filter().may_contain(key) && reader.find(key) == expected_slot &&
               reader.get_slot(expected_slot).key == key;
    }));
    CHECK((reader.find(~book::Key{0}) != kInvalidSlot) == (key_count > 0));
    int false_positive_count = 0;
    for (int i = 0; i < 1000; ++i) {
        const book::Key absent_key = rng();
        REQUIRE(reader.find(absent_key) == kInvalidSlot);
        false_positive_count += table.filter().may_contain(absent_key) ? 1 : 0;
    }
    CHECK(false_positive_count < 30);
}

TEST_CASE("the position table rejects more than 500 million positions") {
    CHECK(test::get_error_code([] { const formats::PositionTable table(500'000'001, {}, {}); }) ==
          book::ErrorCode::bad_input);
}
