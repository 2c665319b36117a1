#include "formats/graph/reachability.hpp"

#include <catch2/catch.hpp>

#include "graph_fixtures.hpp"

namespace {

/// Returns the positions that `graph` reaches from `pending` without leaving `source` by an edge that
/// `is_blocked`.
std::set<book::Key> search_model(const test::ModelBook::Graph& graph, std::vector<book::Key> pending,
                                 book::Key source, const std::function<bool(book::Move)>& is_blocked) {
    std::set<book::Key> reached;
    while (!pending.empty()) {
        const book::Key key = pending.back();
        pending.pop_back();
        if (!reached.insert(key).second) continue;
        for (const auto& [first, second, target] : graph.at(key)) {
            if (key != source || !is_blocked(first)) pending.push_back(target);
        }
    }
    return reached;
}

std::vector<book::Key> find_exclusive_positions(const formats::PositionGraph& graph, book::Key key,
                                                std::span<const book::Move> moves) {
    const std::vector<bool> is_exclusive = find_exclusive_slots(graph, key, moves);
    std::vector<book::Key> keys;
    for (formats::PositionTable::SlotIndex slot = 0; slot < is_exclusive.size(); ++slot) {
        if (is_exclusive[slot]) keys.push_back(test::get_slot_key(graph.table(), slot));
    }
    return keys;
}

}  // namespace

TEST_CASE("a transposition is reachable after both moves and exclusive to neither") {
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4 d5 Nc3").rate_line("d4 e6 e4").rate_line("c4");
    const formats::PositionTable table(memory, {});
    const formats::PositionGraph graph = build_reachability_graph(table, memory, book::Position());
    const std::array moves{test::get_last_move("e4"), test::get_last_move("d4"), test::get_last_move("c4")};
    std::string text;
    for (const auto& counts : count_reachable_positions(graph, book::Position().key(), moves))
        text += std::to_string(counts.reachable_count) + "/" + std::to_string(counts.exclusive_count) + " ";
    CHECK(text == "4/2 4/2 0/0 ");
    CHECK(find_exclusive_positions(graph, book::Position().key(), moves).size() == 6);
}

TEST_CASE("reachability is counted for more moves than one mask has bits") {
    const book::Position root = book::Game::parse("7k/6pp/8/8/2Q5/3Q4/Q3Q3/K7 w - - 0 1", "").position();
    const std::vector<book::Move> moves = root.legal_moves();
    REQUIRE(moves.size() > 63);
    test::MemoryBook memory;
    memory.edit([&](book::Editor& editor) {
        editor.set_rating(root.key(), moves.back(), book::Source::book, book::points(7));
        editor.set_rating(root.after(moves.back()).key(), test::get_last_move("e4 h6"), book::Source::book,
                          book::points(7));
    });
    const formats::PositionTable table(memory, {});
    const auto counts =
        count_reachable_positions(build_reachability_graph(table, memory, root), root.key(), moves);
    CHECK(counts.back().exclusive_count == 1);
    CHECK(std::ranges::count(counts, 0U, &formats::ReachabilityCounts::reachable_count) ==
          std::ssize(moves) - 1);
}

TEST_CASE("reachability equals a naive search") {
    test::check_property(60, [] {
        const test::ModelBook model = test::ModelBook::generate();
        const test::ModelBook::Graph expected = model.build_graph();
        const book::Key source =
            std::next(expected.begin(), static_cast<std::ptrdiff_t>(test::generate_index(expected.size())))
                ->first;
        if (!model.moves_by_key.contains(source)) return;
        std::vector<book::Move> moves;
        for (const book::Choice& choice : model.moves_by_key.at(source)) moves.push_back(choice.move);

        test::MemoryBook memory = model.to_book();
        const formats::PositionTable table(memory, test::generate_memory_limit());
        const formats::PositionGraph graph = build_reachability_graph(table, memory, book::Position());
        const auto counts = count_reachable_positions(graph, source, moves);
        for (std::size_t i = 0; i < moves.size(); ++i) {
            std::vector<book::Key> targets;
            for (const auto& [first, second, target] : expected.at(source)) {
                if (first == moves[i]) targets.push_back(target);
            }
            std::set<book::Key> reachable =
                search_model(expected, targets, source, [](book::Move) { return true; });
            reachable.erase(source);
            RC_ASSERT(counts[i].reachable_count == reachable.size());

            const std::set<book::Key> independent =
                search_model(expected, {book::Position().key()}, source,
                             [&](book::Move move) { return move == moves[i]; });
            std::vector<book::Key> exclusive;
            std::ranges::set_difference(reachable, independent, std::back_inserter(exclusive));
            RC_ASSERT(counts[i].exclusive_count == exclusive.size());
            RC_ASSERT(find_exclusive_positions(graph, source, {&moves[i], 1}) == exclusive);
        }
    });
}
