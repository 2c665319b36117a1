#include "formats/graph/novelty.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("a novelty is the first move that is neither stored nor connecting") {
    test::MemoryBook memory;
    memory.rate_move("e4").rate_move("e4 c5 Nf3").rate_move("e4 e6 d4 d5 Nc3");
    formats::NoveltyFinder finder(memory);
    const auto add_game = [&](const std::string& moves) {
        return finder.add_game(book::Position(), test::parse_line(moves).moves());
    };
    // Enough lookups for the finder to switch from the file to a `PositionTable`.
    const int earlier_game_count = GENERATE(0, 400);
    for (int i = 0; i < earlier_game_count; ++i) add_game("e4 c5 Nf3");

    CHECK_FALSE(add_game("e4 c5 Nf3"));
    const formats::Novelty novelty = add_game("e4 c5 c3 d5").value();
    CHECK(novelty.ply == 2);
    CHECK(novelty.move == test::get_last_move("c3"));
    CHECK_FALSE(novelty.return_ply);
    CHECK(add_game("d4 e6 e4 d5 Nc3").value().return_ply == 4);
}

TEST_CASE("missing moves are ranked by game count, then by line length") {
    test::MemoryBook memory;
    formats::NoveltyFinder finder(memory.rate_line("e4 e5"));
    for (const char* moves : {"e4 c5", "e4 e5 Nf3", "d4", "e4 e5 Nf3 Nc6"})
        finder.add_game(book::Position(), test::parse_line(moves).moves());
    const std::vector<formats::MissingMove> gaps = finder.get_missing_moves(2);
    REQUIRE(gaps.size() == 2);
    CHECK(gaps[0].line.to_san() == "1.e4 e5");
    CHECK(gaps[0].game_count == 2);
    CHECK(gaps[1].move == test::get_last_move("d4"));
}
