#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <vector>

#include "engine/captures.hpp"
#include "engine/search.hpp"
#include "evolution/random.hpp"

namespace sample {
namespace {

using book::Move;
using book::Position;

/// Calls `visit` with each position of seeded random games, which include Chess960 castling and en passant.
void visit_random_positions(const std::function<void(const Position&)>& visit) {
    Random random(1);
    for (const char* fen :
         {"r3k2r/pPppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/P1PBBPpP/R3K2R w KQkq - 0 1",
          "1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/1R3KR1 w GBgb - 0 1", "4k3/8/8/2PpP3/8/8/8/4K3 w - d6 0 1"}) {
        for (int game = 0; game < 3; ++game) {
            Position position = Position::from_fen(fen);
            for (int ply = 0; ply < 60 && !position.legal_moves().empty(); ++ply) {
                visit(position);
                const std::vector<Move> moves = position.legal_moves();
                position.play(moves[sample_index(random, moves.size())]);
            }
        }
    }
}

Weights make_random_weights() {
    Random random(2);
    Weights weights{};
    for (auto& weight : weights)
        weight = static_cast<std::int16_t>(static_cast<int>(sample_index(random, 201)) - 100);
    return weights;
}

int evaluate_fen(const Weights& weights, const char* fen) {
    const EvolvedEvaluator evaluator(weights);
    const Position position = Position::from_fen(fen);
    return evaluator.evaluate(evaluator.make_state(position), position);
}

}  // namespace

TEST_CASE("the capture generator agrees with libbook's legal moves") {
    visit_random_positions([](const Position& position) {
        std::vector<Move> expected = position.legal_moves();
        std::erase_if(expected, [&](Move move) {
            if (move.promotion() != book::Piece::none) return move.promotion() != book::Piece::queen;
            return !position.is_capture(move) || position.piece_on(move.to()) == book::Piece::none;
        });
        std::vector<Move> actual;
        visit_captures(position, [&](Move move) {
            if (position.is_legal(move)) actual.push_back(move);
        });
        INFO(position.fen());
        REQUIRE(std::ranges::is_permutation(actual, expected));
    });
}

TEST_CASE("an incremental update of the evaluator equals a computation from the board") {
    const EvolvedEvaluator evaluator(make_random_weights());
    visit_random_positions([&](const Position& position) {
        INFO(position.fen());
        REQUIRE(std::ranges::all_of(position.legal_moves(), [&](Move move) {
            EvolvedEvaluator::State state = evaluator.make_state(position);
            evaluator.update_state(state, position, position.after(move));
            return state == evaluator.make_state(position.after(move));
        }));
    });
}

TEST_CASE("the evolved evaluator treats both colors alike") {
    const Weights weights = make_random_weights();
    const int score = evaluate_fen(weights, "r4rk1/1Q3ppp/2n5/3pP3/8/5N2/PP4PP/2KR4 w - - 0 1");
    CHECK(score != 0);
    CHECK(score == evaluate_fen(weights, "2kr4/pp4pp/5n2/8/3Pp3/2N5/1q3PPP/R4RK1 b - - 0 1"));
}

TEST_CASE("material, tables and each network add their documented terms") {
    // White has a rook on a7, a knight on f3 and a king on g1: 3 of the 24 middlegame units.
    constexpr const char* kFen = "4k3/R7/8/8/8/5N2/8/6K1 w - - 0 1";
    Weights weights = make_material_weights();
    CHECK(evaluate_fen(weights, kFen) == 810);
    weights[get_table_index(0, 1, 2 * 4 + 2)] = 80;
    weights[get_table_index(1, 1, 2 * 4 + 2)] = 8;
    CHECK(evaluate_fen(weights, kFen) == 810 + (80 * 3 + 8 * 21) / 24);

    weights = make_material_weights();
    for (std::size_t network = 0; network < kNetworkCount; ++network)
        weights[get_output_index(network, 0)] = 40;
    weights[get_input_index(0, 0, 5, 6)] = 128;
    CHECK(evaluate_fen(weights, kFen) == 810 + 20);
    weights[get_input_index(1, 0, 1, 3)] = 1000;
    CHECK(evaluate_fen(weights, kFen) == 810 + 20 + 40);
    weights[get_input_index(2, 0, 3, 0)] = 64;
    CHECK(evaluate_fen(weights, kFen) == 810 + 20 + 40 + 10);
    weights[get_input_index(2, 0, kPieceCount + 5, 12)] = -100;
    CHECK(evaluate_fen(weights, kFen) == 810 + 20 + 40);
}

TEST_CASE("the search finds a mate in two with each evaluator, and predicts the reply") {
    const book::Game game = book::Game::parse("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "");
    for (const std::string_view name : kEvaluatorNames) {
        const SearchResult result = search(game, make_evaluator(name), {.depth = 4});
        CHECK(to_uci(game.position(), result.move) == "a1a6");
        CHECK(result.score == kMateScore - 3);
        CHECK(game.position().after(result.move).is_legal(result.reply));
    }
}

TEST_CASE("the search returns a legal move within any node limit") {
    const Evaluator evaluator = make_evaluator("evolved");
    std::int64_t node_limit = 0;
    visit_random_positions([&](const Position& position) {
        const SearchResult result = search(book::Game(position), evaluator, {.nodes = ++node_limit % 100});
        REQUIRE(position.is_legal(result.move));
        REQUIRE(result.nodes <= node_limit % 100);
    });
}

}  // namespace sample
