#include "graph/traversal.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/model_book.hpp"

namespace {

/// Returns text such as `e4:80 d4:20`, with percentages. A move that does not qualify is in parentheses.
std::string format_continuations(book::LayeredBook& layered_book, const std::string& moves,
                                 bool all = false) {
    const book::Position position = test::parse_line(moves).position();
    std::vector<std::string> tokens;
    for (const auto& next :
         book::ContinuationFinder(layered_book, book::ResolvedSettings(), all).get_continuations(position)) {
        const std::string san = to_san(position, next.move);
        tokens.push_back((next.qualifies ? san : "(" + san + ")") + ":" +
                         std::to_string(std::lround(100 * next.chance)));
    }
    return test::join_with_spaces(tokens);
}

}  // namespace

TEST_CASE("continuations are the qualifying moves, and with all also the others") {
    test::MemoryBook memory;
    memory.rate_move("d4", 3).rate_move("e4", 6).rate_move("g4", 1).rate_move("c4 e5");
    CHECK(format_continuations(memory, "") == "e4:80 d4:20");
    CHECK(format_continuations(memory, "", true) == "e4:80 d4:20 (g4):0 (c4):0");
}

TEST_CASE("without a qualifying move, connecting moves to a qualifying reply share equally") {
    test::MemoryBook memory;
    memory.rate_move("e4 c5 Nf3").rate_move("e4 a6 d4", 1);
    memory.rate_move("e4 f6", 0).rate_move("e4 f6 d4");
    CHECK(format_continuations(memory, "e4") == "(c5):100");
    memory.rate_move("e4 e5", 0, book::Source::notes_placeholder).rate_move("e4 e5 Nf3");
    CHECK(format_continuations(memory, "e4") == "(e5):50 (c5):50");
}

TEST_CASE("best-first traversal visits each position once, by its most probable line") {
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4").rate_line("d4 e6 e4").rate_move("e4", 6).rate_move("d4", 3);
    const auto traverse = [&](const std::vector<book::Game>& starts, std::size_t max_count) {
        std::vector<std::string> visits;
        traverse_best_first(
            memory, starts, book::ResolvedSettings(),
            [&](const book::Game& line, double chance, auto /*next*/) {
                visits.push_back(line.to_san() + ":" + std::to_string(std::lround(100 * chance)));
                return visits.size() < max_count;
            });
        return visits;
    };
    using Visits = std::vector<std::string>;
    CHECK(traverse({book::Game()}, 99) ==
          Visits{":100", "1.e4:80", "1.e4 e6:80", "1.e4 e6 2.d4:80", "1.d4:20", "1.d4 e6:20"});
    CHECK(traverse({test::parse_line("d4"), test::parse_line("e4")}, 3) ==
          Visits{"1.d4:100", "1.e4:100", "1.d4 e6:100"});
}

TEST_CASE("continuations are the same before and after the finder builds its filter") {
    test::check_property(30, [] {
        test::MemoryBook memory = test::ModelBook::generate().to_book();
        const book::ResolvedSettings settings({.min_rating = book::points(5)});
        const bool all = test::generate_index(2) == 0;
        book::ContinuationFinder filtered(memory, settings, all);
        for (book::Key key = 0; key < 1024; ++key) RC_ASSERT(!filtered.has_qualifying_move(key));
        const book::Game line = test::generate_transposing_line();
        const auto get_fields = [](const book::Continuation& next) {
            return std::tuple(next.move, next.chance, next.rating, next.qualifies);
        };
        for (book::Position position; const book::Move move : line.moves()) {
            book::ContinuationFinder plain(memory, settings, all);
            const bool are_equal =
                std::ranges::equal(filtered.get_continuations(position), plain.get_continuations(position),
                                   {}, get_fields, get_fields);
            RC_ASSERT(are_equal);
            RC_ASSERT(filtered.has_qualifying_move(position.key()) ==
                      plain.has_qualifying_move(position.key()));
            position.play(move);
        }
    });
}

TEST_CASE("tree traversal marks transpositions and respects its limits") {
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4 d5").rate_line("d4 e6 e4").rate_move("e4", 6).rate_move("d4", 3);
    const auto traverse = [&](const book::TreeLimits& limits) {
        std::vector<std::string> tokens;
        traverse_tree(memory, book::Game(), book::ResolvedSettings(), limits,
                      [&](const book::TreeNode& node) {
                          tokens.push_back(std::to_string(node.depth) + to_san(node.before, node.step.move) +
                                           (node.transposes_to.empty() ? "" : "=" + node.transposes_to));
                      });
        return test::join_with_spaces(tokens);
    };
    CHECK(traverse({}) == "0e4 1e6 2d4 3d5 0d4 1e6 2e4=1.e4 e6 2.d4");
    CHECK(traverse({.max_node_count = 3}) == "0e4 1e6 2d4");
    CHECK(traverse({.max_plies = 2}) == "0e4 1e6 0d4 1e6");
    CHECK(traverse({.min_chance = 0.5}) == "0e4 1e6 2d4 3d5");
}
