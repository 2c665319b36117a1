#include "formats/graph/removal.hpp"

#include <catch2/catch.hpp>

#include "graph_fixtures.hpp"

namespace {

void prune_book(test::MemoryBook& memory, const formats::PruneRules& rules,
                const formats::MemoryLimit& limit = {}) {
    memory.write([&](book::Transaction& transaction) { prune_moves(transaction, memory, rules, limit); });
}

void remove_first_move(test::MemoryBook& memory, const std::string& san) {
    memory.write([&](book::Transaction& transaction) {
        formats::remove_moves(transaction, memory, book::Position(), std::array{test::get_last_move(san)},
                              {});
    });
}

}  // namespace

TEST_CASE("removing a move removes its exclusive positions and their comments, but not transpositions") {
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4 d5").rate_line("d4 e6 e4");
    memory.edit([](book::Editor& editor) {
        editor.set_comment(test::get_key_after("e4"), test::get_last_move("e4 e6"), book::Source::hand,
                           "French");
    });
    remove_first_move(memory, "e4");
    CHECK(memory.format_ratings("") == "d4=7");
    CHECK(memory.format_ratings("e4").empty());
    CHECK(memory.format_ratings("e4 e6").empty());
    CHECK(memory.format_ratings("d4 e6 e4") == "d5=7");
    CHECK(memory.top().is_empty(book::Table::comments));
    CHECK(test::get_error_code([&] { remove_first_move(memory, "e4"); }) ==
          book::ErrorCode::invalid_argument);
}

TEST_CASE("pruning by game count keeps moves that another source rated") {
    test::MemoryBook memory;
    memory.add_games("e4", 3).add_games("d4", 2).add_games("c4", 1).rate_move("c4", 4);
    prune_book(memory, {.min_games = 3});
    CHECK_THAT(memory.format_ratings(""), Catch::Matches("c4=4 e4=[0-9.]+"));
}

TEST_CASE("pruning by rating keeps bans") {
    test::MemoryBook memory;
    memory.rate_move("e4", 3).rate_move("d4", 2).edit([](book::Editor& editor) {
        editor.set_rating(book::Position().key(), test::get_last_move("g4"), book::Source::hand,
                          book::Rating::ban());
    });
    prune_book(memory, {.min_rating = book::points(3)});
    CHECK(memory.format_ratings("") == "e4=3 g4=ban");
}

TEST_CASE("pruning by plies measures the shortest line and keeps unreachable positions") {
    test::MemoryBook memory;
    memory.rate_line("e3 e6 e4 e5 Nf3 Nc6").rate_line("e4 e5").rate_move("a4 a5 h4 h5");
    prune_book(memory, {.plies = 3});
    CHECK(memory.format_ratings("e4 e5") == "Nf3=7");
    CHECK(memory.format_ratings("e4 e5 Nf3").empty());
    CHECK(memory.format_ratings("e3 e6 e4").empty());
    CHECK(memory.format_ratings("a4 a5 h4") == "h5=7");
}

TEST_CASE("pruning keeps exactly the moves that a naive filter and search keep") {
    test::check_property(40, [] {
        test::ModelBook model = test::ModelBook::generate();
        test::MemoryBook memory = model.to_book();
        prune_book(memory, {.min_rating = book::points(4), .unreachable = true},
                   test::generate_memory_limit());
        for (auto& [key, choices] : model.moves_by_key)
            std::erase_if(choices, [](const book::Choice& choice) { return choice.base < book::points(4); });
        std::erase_if(model.moves_by_key, [](const auto& item) { return item.second.empty(); });
        const test::ModelBook::Graph graph = model.build_graph();
        std::erase_if(model.moves_by_key, [&](const auto& item) { return !graph.contains(item.first); });

        RC_ASSERT(memory.top().get_metadata().position_count == model.moves_by_key.size());
        for (const auto& [key, choices] : model.moves_by_key) {
            const bool has_expected_moves = std::ranges::equal(memory.top().get_entries(key), choices, {},
                                                               &book::MoveEntry::move, &book::Choice::move);
            RC_ASSERT(has_expected_moves);
        }
    });
}
