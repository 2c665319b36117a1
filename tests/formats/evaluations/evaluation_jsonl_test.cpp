#include "formats/evaluations/evaluation_jsonl.hpp"

#include <catch2/catch.hpp>

#include "book/chess/notation.hpp"
#include "formats/evaluations/position_list.hpp"

TEST_CASE("an evaluation is written as one JSON line and read back") {
    const auto position = book::Position::from_fen("7k/8/6K1/8/8/8/8/R7 w - - 0 1");
    const book::Move move = parse_move(position, "Ra8");
    formats::StringSink sink;
    formats::write_evaluation_line(
        position, {.move = {}, .centipawns = 31'999, .nodes = 500, .engine = "Fake", .best_move = move},
        sink);
    const std::string text = sink.take_bytes();
    CHECK(
        text ==
        R"({"fen":"7k/8/6K1/8/8/8/8/R7 w - - 0 1","centipawns":31999,"best":"a1a8","nodes":500,"engine":"Fake"})"
        "\n");

    const auto evaluations = formats::read_evaluations(formats::Input::from_bytes("in", text));
    REQUIRE(evaluations.size() == 1);
    CHECK(evaluations[0].first == position.key());
    CHECK(evaluations[0].second.centipawns == 31'999);
    CHECK(evaluations[0].second.best_move == move);
}

TEST_CASE("an invalid evaluation or FEN is reported with its line number, counting blank lines") {
    const std::string line = GENERATE(
        "not JSON", "{}",
        R"({"fen":"7k/8/6K1/8/8/8/8/R7 w - -","centipawns":32001,"best":"a1a8","nodes":1,"engine":""})",
        R"({"fen":"7k/8/6K1/8/8/8/8/R7 w - -","centipawns":0,"best":null,"nodes":1,"engine":""})");
    const std::string text = "\n \r\n" + line;
    CHECK_THROWS_WITH(formats::read_evaluations(formats::Input::from_bytes("in", text)),
                      Catch::StartsWith("in:3: "));
    CHECK_THROWS_WITH(formats::read_positions(formats::Input::from_bytes("in", text)),
                      Catch::StartsWith("in:3: "));
}
