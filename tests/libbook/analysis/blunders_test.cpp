#include "analysis/blunders.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/model_book.hpp"

namespace {

/// Returns text such as `1...f5 loses 200 to d5`, separated by semicolons.
std::string format_blunders(book::LayeredBook& layered_book) {
    std::string text;
    for (const book::Blunder& blunder : find_blunders(layered_book, book::ResolvedSettings())) {
        const book::Position& position = blunder.line.position();
        text += (text.empty() ? "" : "; ") + to_numbered_san(position, blunder.played.move) +
                (blunder.kind == book::Blunder::Kind::blunder ? " loses " : " concedes ") +
                std::to_string(blunder.loss()) + " to " + to_san(position, blunder.better.move);
    }
    return text;
}

std::size_t apply_all_blunders(test::MemoryBook& memory) {
    const std::vector<book::Blunder> blunders = find_blunders(memory, book::ResolvedSettings());
    std::size_t rated_count = 0;
    memory.write(
        [&](book::Transaction& transaction) { rated_count = apply_blunders(transaction, blunders); });
    return rated_count;
}

}  // namespace

TEST_CASE("stopping at the last evaluated position finds the same blunders as the whole graph") {
    test::check_property(40, [] {
        test::MemoryBook memory = test::ModelBook::generate().to_book();
        const auto build_whole_graph = [&] {
            book::EvaluationGraph graph(memory, {book::Game()}, book::ResolvedSettings());
            graph.add_all_nodes();
            return graph;
        };
        const book::EvaluationGraph unevaluated = build_whole_graph();
        const std::size_t evaluated_count = test::generate_index(unevaluated.nodes().size() + 1);
        for (book::EvaluationGraph::Index node = 0; node < evaluated_count; ++node) {
            const book::Game line = unevaluated.get_line(node);
            memory.evaluate(line.to_san(), 100 * static_cast<int>(test::generate_index(5)) - 200,
                            to_san(line.position(), line.position().legal_moves().front()));
        }
        const book::EvaluationGraph graph = build_whole_graph();
        const book::Minimax minimax(graph);
        const auto get_fields = [](const book::Blunder& blunder) {
            return std::tuple(blunder.line.to_san(), blunder.played.move, blunder.better.move,
                              blunder.loss());
        };
        const bool are_equal = std::ranges::equal(find_blunders(memory, book::ResolvedSettings()),
                                                  make_blunders(minimax, find_suspect_moves(minimax, {})), {},
                                                  get_fields, get_fields);
        RC_ASSERT(are_equal);
    });
}

TEST_CASE("a blunder with a sound alternative does not affect the moves before it") {
    test::MemoryBook memory;
    memory.rate_line("e4 e5 Ba6")
        .evaluate("", 30, "d4")
        .evaluate("e4", 30, "e5")
        .evaluate("e4 e5", 30, "Nf3");
    memory.evaluate("e4 e5 Ba6", -400, "Nxa6");
    CHECK(format_blunders(memory) == "2.Ba6 loses 430 to Nf3");
}

TEST_CASE("a loss beyond the engine's horizon is attributed to the last move that had an alternative") {
    test::MemoryBook memory;
    memory.rate_line("e4 e5 f4 exf4")
        .rate_line("d4")
        .evaluate("", 30, "e4")
        .evaluate("d4", 20, "d5")
        .evaluate("e4", 30, "e5");
    memory.evaluate("e4 e5", 30, "f4")
        .evaluate("e4 e5 f4", 30, "exf4")
        .evaluate("e4 e5 f4 exf4", -200, "Nf3");
    CHECK(format_blunders(memory) == "1.e4 loses 220 to d4");
    CHECK(apply_all_blunders(memory) == 1);
    CHECK(format_blunders(memory).empty());
}

TEST_CASE("an opening is not reported while one of its defences is still unscored") {
    test::MemoryBook memory;
    memory.rate_line("e4 c6 d4 d5").rate_line("e4 c6 d4 g6").rate_line("e4 e5");
    memory.evaluate("e4", 30, "e5").evaluate("e4 e5", 30, "Nf3").evaluate("e4 c6", 40, "d4");
    memory.evaluate("e4 c6 d4", 40, "d5").evaluate("e4 c6 d4 d5", 150, "e5");
    CHECK(format_blunders(memory).empty());
    CHECK(format_blunders(memory.evaluate("e4 c6 d4 g6", 160, "Nf3")) == "1...c6 loses 120 to e5");
}

TEST_CASE("a sound move is not a blunder because another move is followed by a bad book reply") {
    test::MemoryBook memory;
    memory.rate_line("e4 e5").rate_line("d4").evaluate("", 30, "d4").evaluate("d4", 30, "d5");
    memory.evaluate("e4", 30, "e5").evaluate("e4 e5", 200, "Nf3");
    CHECK(format_blunders(memory).empty());
}

TEST_CASE("a score reaches both lines that transpose into its position") {
    test::MemoryBook memory;
    memory.rate_line("d4 e6 e4")
        .rate_line("e4 e6 d4")
        .evaluate("", 0, "c4")
        .evaluate("d4", 0, "e6")
        .evaluate("e4", 0, "e6");
    memory.evaluate("d4 e6", 0, "e4").evaluate("e4 e6", 0, "d4");
    // The last moves differ, but the keys are equal because no en passant capture is possible.
    memory.evaluate("e4 e6 d4", -150, "d5");
    CHECK(format_blunders(memory) == "1.e4 loses 150 to c4; 1.d4 loses 150 to c4");
}

TEST_CASE("a cycle scores as a draw") {
    test::MemoryBook memory;
    memory.rate_line("Nf3 Nf6 Ng1 Ng8")
        .evaluate("Nf3", 200, "Nf6")
        .evaluate("Nf3 Nf6", 200, "Ng1")
        .evaluate("Nf3 Nf6 Ng1", 200, "Ng8");
    memory.rate_line("e4").evaluate("", 200, "Nf3").evaluate("e4", -130, "e5");
    CHECK(format_blunders(memory) == "1.e4 loses 130 to Nf3");
}

TEST_CASE("small concessions are reported where they pass the limit") {
    test::MemoryBook memory;
    memory.rate_line("e4 g6 d4 a6")
        .evaluate("", 30, "e4")
        .evaluate("e4", 30, "c5")
        .evaluate("e4 g6", 60, "d4");
    memory.evaluate("e4 g6 d4", 60, "Bg7").evaluate("e4 g6 d4 a6", GENERATE(75, 95), "Nf3");
    CHECK_THAT(format_blunders(memory), Catch::Matches("2...a6 concedes (15|35) to Bg7"));
    CHECK(format_blunders(memory.evaluate("e4 g6 d4 a6", 74, "Nf3")).empty());
}

TEST_CASE("a slower win is not a blunder") {
    test::MemoryBook memory;
    memory.rate_line("e4").evaluate("", 900, "d4").evaluate("e4", 400, "e5");
    CHECK(format_blunders(memory).empty());
}

TEST_CASE("a playable reply to an unplayable move is checked too") {
    test::MemoryBook memory;
    memory.rate_line("e4")
        .rate_line("g4 f5")
        .rate_line("g4", 1)
        .evaluate("g4", -100, "d5")
        .evaluate("g4 f5", 100, "gxf5");
    CHECK(format_blunders(memory) == "1...f5 loses 200 to d5");
}

TEST_CASE("an opponent's unplayable move is never reported") {
    test::MemoryBook memory;
    memory.rate_line("e4 f6 Ba6")
        .rate_line("e4 f6", 0)
        .rate_line("e4")
        .evaluate("", 30, "e4")
        .evaluate("e4", 30, "e5");
    memory.evaluate("e4 f6", 150, "d4").evaluate("e4 f6 Ba6", -250, "Nxa6");
    CHECK(format_blunders(memory) == "2.Ba6 loses 400 to d4");
}

TEST_CASE("a blunder with a manual rating is reported but not rerated") {
    test::MemoryBook memory;
    memory.rate_line("g4", 7, book::Source::hand).evaluate("", 30, "e4").evaluate("g4", -31'990, "e5");
    const std::vector<book::Blunder> blunders = find_blunders(memory, book::ResolvedSettings());
    REQUIRE(blunders.size() == 1);
    CHECK(blunders[0].by_hand);
    CHECK(blunders[0].concerns_mate());
    CHECK(apply_all_blunders(memory) == 0);
    CHECK(find_blunders(memory, book::ResolvedSettings(), {.side = book::Color::black}).empty());
}
