#include "analysis/minimax.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("minimax backs up the leaf evaluations and stores them per move") {
    test::MemoryBook memory;
    memory.rate_line("e4 e5").rate_line("e4 c5").rate_line("d4");
    memory.evaluate("", 0, "e4").evaluate("d4", 10, "d5").evaluate("e4", 0, "e5");
    memory.evaluate("e4 e5", 50, "Nf3").evaluate("e4 c5", 20, "Nc3");
    book::EvaluationGraph graph(memory, {book::Game()}, book::ResolvedSettings());
    graph.add_all_nodes();
    const book::Minimax minimax(graph);

    const std::vector<book::ScoredMove> moves = minimax.get_scored_moves(0);
    REQUIRE(moves.size() == 2);
    CHECK(moves[0].centipawns == 20);
    CHECK(moves[1].centipawns == 10);
    CHECK(std::ranges::equal(minimax.get_best_line(0), test::parse_line("e4 c5 Nc3").moves()));

    memory.write([&](book::Transaction& transaction) { minimax.store_evaluations(transaction); });
    CHECK(memory.find_evaluation(test::get_key_after(""), test::get_last_move("e4")).value().centipawns ==
          20);
    CHECK(
        memory.find_evaluation(test::get_key_after("e4"), test::get_last_move("e4 e5")).value().centipawns ==
        -50);
}
