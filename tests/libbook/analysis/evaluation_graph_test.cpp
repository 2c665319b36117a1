#include "analysis/evaluation_graph.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("the evaluation graph orders nodes by probability, with unplayable lines last") {
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4").rate_line("d4 e6 e4").rate_line("g4 d5");
    memory.rate_move("e4", 6).rate_move("d4", 3).rate_move("g4", 1).evaluate("e4", 30, "c5");
    book::EvaluationGraph graph(memory, {book::Game()}, book::ResolvedSettings());
    REQUIRE(graph.add_next_node());
    CHECK(graph.nodes()[0].edges.at(0).to == book::EvaluationGraph::kNone);
    graph.add_all_nodes();
    CHECK_FALSE(graph.add_next_node());

    std::vector<std::string> lines;
    for (book::EvaluationGraph::Index i = 0; i < graph.nodes().size(); ++i)
        lines.push_back(graph.get_line(i).to_san());
    REQUIRE(lines == std::vector<std::string>{"", "1.e4", "1.e4 e6", "1.e4 e6 2.d4", "1.d4", "1.d4 e6",
                                              "1.g4", "1.g4 d5"});
    CHECK(graph.nodes()[3].chance == Approx(0.8));
    CHECK(graph.nodes()[7].chance == 0);
    CHECK(graph.nodes()[5].edges.at(0).to == 3);
    CHECK(graph.nodes()[1].evaluation.value().centipawns == -30);
    CHECK(graph.find_choice(0, test::get_last_move("g4")).value().base == book::points(1));
}

TEST_CASE("the evaluation graph breaks ties by parent, then by move") {
    test::MemoryBook memory;
    memory.rate_line("e4 a6").rate_line("d4 h6");
    book::EvaluationGraph graph(memory, {book::Game()}, book::ResolvedSettings());
    graph.add_all_nodes();
    const auto nodes = graph.nodes();
    REQUIRE(nodes.size() == 5);
    CHECK(nodes[1].move < nodes[2].move);
    CHECK(nodes[3].parent == 1);
    CHECK(nodes[4].parent == 2);
}

TEST_CASE("the evaluation graph ignores an evaluation whose best move is illegal") {
    test::MemoryBook memory;
    memory.write([](book::Transaction& transaction) {
        transaction.put<book::Table::evaluations>(
            book::Position().key(), book::Evaluation{{}, 30, 1, "test", test::get_last_move("e4 e5")});
    });
    book::EvaluationGraph graph(memory, {book::Game()}, book::ResolvedSettings());
    REQUIRE(graph.add_next_node());
    CHECK_FALSE(graph.nodes()[0].evaluation);
}
