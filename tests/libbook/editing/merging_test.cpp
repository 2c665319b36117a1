#include "editing/merging.hpp"

#include <catch2/catch.hpp>

#include <ranges>

#include "libbook/graph/model_book.hpp"

namespace {

using BookPointers = std::vector<test::MemoryBook*>;

test::MemoryBook merge_copies(const BookPointers& books, const book::MergeOptions& options = {}) {
    book::LayeredBook inputs(books.front()->top().reopen(book::Store::Access::read));
    for (test::MemoryBook* memory : books | std::views::drop(1))
        inputs.add_lower_layer(memory->top().reopen(book::Store::Access::read));
    test::MemoryBook output;
    output.rate_move("h4");  // The merge must replace this.
    output.write([&](book::Transaction& transaction) { merge_books(transaction, output, inputs, options); });
    return output;
}

std::map<book::Key, std::vector<book::MoveEntry>> read_all_entries(test::MemoryBook memory) {
    std::map<book::Key, std::vector<book::MoveEntry>> entries;
    for (const book::Key key : memory.top().get_keys(book::Table::moves))
        entries[key] = memory.top().get_entries(key);
    return entries;
}

void learn_white_loss(test::MemoryBook& memory, const std::string& moves) {
    std::array games{make_live_report(test::parse_line(moves), book::Color::white, book::Result::black_wins)};
    // Fixed times, so that two books get identical records, as copies of one book have.
    games[0].game.report_time_ms = games[0].game.learned_time = games[0].game.played_time = 1;
    memory.write([&](book::Transaction& transaction) { learn_games(transaction, memory, games); });
}

}  // namespace

TEST_CASE("merging prefers the higher source, then the earlier book") {
    test::MemoryBook first;
    test::MemoryBook second;
    first.rate_move("e4", 4).rate_move("d4", 4);
    second.rate_move("e4", 6).rate_move("d4", 6, book::Source::hand).rate_line("c4 e5", 5);
    CHECK(merge_copies({&first, &second}).format_ratings("") == "c4=5 d4=6 e4=4");
    CHECK(merge_copies({&second, &first}).format_ratings("") == "c4=5 d4=6 e4=6");
    test::MemoryBook flattened = merge_copies({&first, &second}, {.over = true});
    CHECK(flattened.format_ratings("") == "d4=4 e4=4");
    CHECK(flattened.format_ratings("c4") == "e5=5");
}

TEST_CASE("merging rejects a shared game only if one side's moves would count twice") {
    test::MemoryBook white;
    test::MemoryBook black;
    white.write([](book::Transaction& transaction) {
        transaction.put<book::Table::games>(1, book::ImportedGame{{20, 0}});
    });
    black.write([](book::Transaction& transaction) {
        transaction.put<book::Table::games>(1, book::ImportedGame{{0, 20}});
    });
    CHECK_NOTHROW(merge_copies({&white, &black}));
    CHECK(test::get_error_code([&] { merge_copies({&white, &black, &white}); }) ==
          book::ErrorCode::bad_input);
    CHECK_NOTHROW(merge_copies({&white, &white}, {.keep_duplicates = true}));
}

TEST_CASE("merging copies of a book learns their common games once") {
    test::MemoryBook first;
    test::MemoryBook second;
    for (test::MemoryBook* memory : {&first, &second})
        learn_white_loss(memory->rate_move("e4").rate_move("d4"), "e4");
    learn_white_loss(second, "d4");
    CHECK(merge_copies({&first, &second, &second}).top().get_keys(book::Table::learned_games).size() == 2);
    CHECK(merge_copies({&first, &second}, {.over = true}).top().get_keys(book::Table::learned_games).size() ==
          1);
    CHECK(test::get_error_code([&] { merge_copies({&first, &second}, {.partition = {0, 2}}); }) ==
          book::ErrorCode::invalid_argument);
}

TEST_CASE("key partitions cover all keys without overlap") {
    const auto count = GENERATE(1U, 3U, 16U);
    CHECK(book::KeyPartition{0, count}.first() == 0);
    CHECK(book::KeyPartition{count - 1, count}.last() == UINT64_MAX);
    for (std::uint32_t index = 1; index < count; ++index)
        CHECK(book::KeyPartition{index, count}.first() == book::KeyPartition{index - 1, count}.last() + 1);
}

TEST_CASE("merged counts equal those of one book, in any order and by partitions") {
    test::check_property(15, [] {
        std::array<test::MemoryBook, 3> books;
        test::MemoryBook all_games;
        for (int i = 0; i < 6; ++i) {
            const std::string moves = test::generate_transposing_line().to_san();
            const std::size_t game_count = 1 + test::generate_index(20);
            books.at(test::generate_index(books.size())).add_games(moves, game_count);
            all_games.add_games(moves, game_count);
        }
        auto& [a, b, c] = books;
        const auto expected = read_all_entries(std::move(all_games));
        const bool is_order_independent = read_all_entries(merge_copies({&a, &b, &c})) == expected &&
                                          read_all_entries(merge_copies({&c, &a, &b})) == expected;
        RC_ASSERT(is_order_independent);
        test::MemoryBook low = merge_copies({&a, &b, &c}, {.partition = {0, 2}});
        test::MemoryBook high = merge_copies({&a, &b, &c}, {.partition = {1, 2}});
        const bool partitions_add_up = read_all_entries(merge_copies({&high, &low})) == expected;
        RC_ASSERT(partitions_add_up);
    });
}
