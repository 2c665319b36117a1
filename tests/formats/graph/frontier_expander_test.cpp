#include "formats/graph/frontier_expander.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("the frontier expander weighs book moves, replies and alternatives") {
    test::MemoryBook memory;
    memory.rate_move("e4", 6).rate_move("d4", 3).rate_move("d4 d5").rate_move("e4 c5 Nf3").rate_move("c4 e5");
    const formats::PositionTable table(memory, {});
    bool includes_alternatives = false;
    const auto get_weights = [&] {
        const std::array<book::Position, 1> roots;
        formats::PositionTable::Reader slots(table);
        const formats::NodeRecord node{.entries = slots.get_slot(slots.find(roots[0].key())).entries,
                                       .likelihood = 1};
        std::vector<formats::CandidateEdge> edges;
        formats::FrontierExpander(table, includes_alternatives).expand(0, {&node, 1}, roots, edges);
        std::map<book::Key, float> weights;
        for (const formats::CandidateEdge& edge : edges) {
            if (slots.find(edge.key) != formats::PositionTable::kInvalidSlot)
                weights[edge.key] = edge.likelihood;
        }
        return weights;
    };
    // Book moves share in proportion to their squared ratings, 36 : 9. A reply has the weight 0.2.
    CHECK(get_weights().size() == 2);
    CHECK(get_weights()[test::get_key_after("d4")] == Approx(0.2));
    CHECK(get_weights()[test::get_key_after("e4 c5")] == Approx(0.8 * 0.2));

    includes_alternatives = true;
    CHECK(get_weights()[test::get_key_after("c4")] == Approx(1e-6));
}
