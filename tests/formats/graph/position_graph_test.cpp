#include "formats/graph/position_graph.hpp"

#include <catch2/catch.hpp>

#include "graph_fixtures.hpp"

namespace {

using EdgeMode = formats::PositionGraph::EdgeMode;

}  // namespace

TEST_CASE("a node's line is the most likely of its shortest lines") {
    const auto [d4_rating, expected] =
        GENERATE(Catch::Generators::table<int, std::string>({{7, "1.d4 e6 2.e4"}, {3, "1.e4 e6 2.d4"}}));
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4 d5").rate_line("d4 e6 e4").rate_move("e4", 5).rate_move("d4", d4_rating);
    const formats::PositionTable table(memory, {});
    const formats::PositionGraph graph(table, {book::Position(), book::Position()}, EdgeMode::spanning_tree);
    CHECK(graph.roots().size() == 1);
    CHECK(graph.size() == 6);
    const auto node = graph.find_node(test::get_key_after("e4 e6 d4"));
    formats::GraphReader reader(graph);
    CHECK(reader.get_line(node).to_san() == expected);
    CHECK(reader.get_record(node).depth == 3);
}

TEST_CASE("depth-first iteration visits a subtree before its next sibling") {
    test::MemoryBook memory;
    memory.rate_line("e4 e5 Nf3").rate_line("d4 d5 c4");
    const formats::PositionTable table(memory, {});
    const formats::PositionGraph graph(table, {book::Position()}, EdgeMode::spanning_tree);
    std::vector<int> depths;
    for (formats::DepthFirstIterator iterator(graph); const auto visited = iterator.next();) {
        depths.push_back(iterator.reader().get_record(visited->node).depth);
        CHECK(visited->position.key() ==
              test::get_slot_key(table, iterator.reader().get_record(visited->node).slot));
    }
    CHECK(depths == std::vector{0, 1, 2, 1, 2});
}

TEST_CASE("the position graph equals a naive search with the plain missing-move rule") {
    test::check_property(60, [] {
        const test::ModelBook model = test::ModelBook::generate();
        test::MemoryBook memory = model.to_book();
        const formats::PositionTable table(memory, test::generate_memory_limit());
        const formats::PositionGraph graph(table, {book::Position()}, EdgeMode::all_edges);
        formats::GraphReader reader(graph);
        test::ModelBook::Graph actual;
        for (formats::GraphNode node = 0; node < graph.size(); ++node) {
            const book::Game line = reader.get_line(node);
            RC_ASSERT(reader.get_record(node).depth == std::ssize(line.moves()));
            RC_ASSERT(reader.get_record(node).slot ==
                      formats::PositionTable::Reader(table).find(line.position().key()));
            auto& edges = actual[line.position().key()];
            for (const formats::GraphEdge& edge : reader.get_edges(node))
                edges.emplace(edge.first, edge.second, reader.get_line(edge.to).position().key());
        }
        RC_ASSERT(actual.size() == graph.size());
        const bool equals_model = actual == model.build_graph();
        RC_ASSERT(equals_model);
    });
}

TEST_CASE("a level that is split between threads keeps every node's line") {
    // Chess has 1, 20, 400 and 5,362 distinct positions after 0 to 3 plies (OEIS A083276).
    test::MemoryBook memory;
    memory.edit([](book::Editor& editor) {
        std::map<book::Key, book::Position> level{{book::Position().key(), {}}};
        for (int ply = 0; ply <= 4; ++ply) {
            std::map<book::Key, book::Position> next_level;
            for (const auto& [key, position] : level) {
                for (const book::Move move : position.legal_moves()) {
                    editor.set_rating(key, move, book::Source::book, book::points(7));
                    next_level.emplace(position.after(move).key(), position.after(move));
                    if (ply >= 3) break;
                }
            }
            level.swap(next_level);
        }
    });
    const formats::PositionTable table(memory, {});
    const formats::PositionGraph graph(table, {book::Position()}, EdgeMode::spanning_tree);
    REQUIRE(graph.size() == table.size());
    formats::GraphReader reader(graph);
    std::array<int, 5> count_by_depth{};
    int wrong_line_count = 0;
    for (formats::GraphNode node = 0; node < graph.size(); ++node) {
        ++count_by_depth.at(static_cast<std::size_t>(reader.get_record(node).depth));
        wrong_line_count +=
            reader.get_line(node).position().key() != test::get_slot_key(table, reader.get_record(node).slot)
                ? 1
                : 0;
    }
    CHECK(count_by_depth[2] == 400);
    CHECK(count_by_depth[3] == 5362);
    CHECK(wrong_line_count == 0);
}
