#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <random>
#include <set>
#include <utility>

#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "graph/chess960_roots.hpp"
#include "support/games.hpp"
#include "support/sandbox.hpp"

namespace {

std::uint64_t perft(const book::Position& position, int depth) {
    const std::vector<book::Move> moves = position.legal_moves();
    if (depth == 1) return moves.size();
    std::uint64_t nodes = 0;
    for (const book::Move move : moves) nodes += perft(position.after(move), depth - 1);
    return nodes;
}

/// Compares the perft node count of each root move with Stockfish's.
void check_against_stockfish(const std::vector<std::string>& fens, int depth,
                             book::Variant variant = book::Variant::standard) {
    std::string commands =
        variant == book::Variant::chess960 ? "setoption name UCI_Chess960 value true\n" : "";
    for (const std::string& fen : fens)
        commands += "position fen " + fen + "\ngo perft " + std::to_string(depth) + "\n";
    const test::Sandbox sandbox;
    sandbox.write("commands", commands + "quit\n");

    std::size_t checked_count = 0;
    std::set<std::string> expected;
    for (const std::string& line : test::split_lines(sandbox.run_checked("stockfish < commands").out)) {
        if (line.starts_with("Nodes searched")) {
            const book::Position position = book::Position::from_fen(fens.at(checked_count++), variant);
            std::set<std::string> actual;
            for (const book::Move move : position.legal_moves())
                actual.insert(to_uci(position, move) + ": " +
                              std::to_string(perft(position.after(move), depth - 1)));
            INFO(position.fen());
            CHECK(actual == std::exchange(expected, {}));
        } else if (line.find(": ") <= 5) {
            expected.insert(line);
        }
    }
    CHECK(checked_count == fens.size());
}

/// Returns the Shredder-FEN of a position with all four castling rights and a few random pieces, half of them
/// on the home ranks, where they block or attack castling. It may have the side that is not to move in check.
std::string generate_castling_fen(std::mt19937_64& rng, bool is_mirrored) {
    std::vector<std::string> ranks(8, "11111111");  // From rank 8.
    std::string rights;
    std::string arrangement = "11111rkr";
    for (const bool is_white : {true, false}) {
        if (is_white || !is_mirrored) std::ranges::shuffle(arrangement, rng);
        std::size_t piece_index = 0;
        for (std::size_t file = 0; file < 8; ++file) {
            if (arrangement[file] == '1') continue;
            if (piece_index != 1) rights += (is_white ? "ABCDEFGH" : "abcdefgh")[file];
            ranks[is_white ? 7 : 0][file] = (is_white ? "RKR" : "rkr")[piece_index++];
        }
    }
    for (std::uint64_t count = rng() % 7; count > 0; --count) {
        const std::size_t rank = rng() % 2 == 0 ? rng() % 2 * 7 : 1 + rng() % 6;
        char& square = ranks[rank][rng() % 8];
        if (square == '1') square = "QRBNqrbnPp"[rng() % (rank % 7 == 0 ? 8 : 10)];
    }
    std::string fen;
    for (const std::string& rank : ranks) fen += (fen.empty() ? "" : "/") + rank;
    return fen + (rng() % 2 == 0 ? " w " : " b ") + rights + " - 0 1";
}

}  // namespace

TEST_CASE("perft agrees with Stockfish on castling, pins, en passant and promotion") {
    check_against_stockfish(
        {book::Position().fen(), "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
         "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
         "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
         "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", "8/8/1k6/2b5/2pP4/8/5K2/8 b - d3 0 1",
         "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1", "r3k2r/8/3Q4/8/8/5q2/8/R3K2R b KQkq - 0 1",
         "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1"},
        4);
}

TEST_CASE("perft agrees with Stockfish on the positions of random games") {
    std::vector<std::string> fens;
    for (std::size_t seed = 1; seed <= 150; ++seed)
        fens.push_back(test::generate_random_game(seed, seed).position().fen());
    check_against_stockfish(fens, 3);
}

TEST_CASE("perft agrees with Stockfish on castling in Chess960 and double Chess960") {
    const bool is_mirrored = GENERATE(true, false);
    const std::size_t position_count = std::getenv("BOOK_EXHAUSTIVE") != nullptr ? 5000 : 150;
    std::mt19937_64 rng(is_mirrored ? 1 : 2);
    std::vector<std::string> fens;
    std::size_t castling_count = 0;
    while (fens.size() < position_count) {
        const std::string fen = generate_castling_fen(rng, is_mirrored);
        try {
            const book::Position position = book::Position::from_fen(fen);
            if (position.castling(true) || position.castling(false)) ++castling_count;
            fens.push_back(fen);
        } catch (const book::Error& error) {
            REQUIRE_THAT(error.what(), Catch::Contains("is in check"));
        }
    }
    CHECK(castling_count > position_count / 4);
    check_against_stockfish(fens, 3, book::Variant::chess960);
}

TEST_CASE("perft agrees with Stockfish on all 960 starting positions") {
    std::set<std::string> fens;
    for (const book::Position& start : book::make_chess960_starts()) fens.insert(start.fen());
    CHECK(fens.size() == 960);
    check_against_stockfish({fens.begin(), fens.end()}, 2, book::Variant::chess960);
}

TEST_CASE("Chess960 moves, FENs and keys survive a round trip") {
    std::mt19937_64 rng(3);
    for (int game_index = 0; game_index < 300; ++game_index) {
        const std::string fen = generate_castling_fen(rng, game_index % 2 == 0);
        book::Position position;
        try {
            position = book::Position::from_fen(fen);
        } catch (const book::Error&) {
            continue;
        }
        for (int ply = 0; ply < 4 && !position.legal_moves().empty(); ++ply) {
            INFO(position.shredder_fen());
            for (const std::string& text : {position.fen(), position.shredder_fen()}) {
                const book::Position parsed = book::Position::from_fen(text);
                REQUIRE(std::pair(parsed.key(), parsed.castling_rooks()) ==
                        std::pair(position.key(), position.castling_rooks()));
            }
            std::vector<book::Successor> successors;
            position.successors(successors);
            std::erase_if(successors,
                          [&](const book::Successor& next) { return !position.is_legal(next.move); });
            for (const auto& [key, move] : successors) {
                REQUIRE(position.after(move).key() == key);
                if (position.piece_on(move.from()) != book::Piece::king) continue;
                REQUIRE(parse_move(position, to_uci(position, move)) == move);
                REQUIRE(parse_move(position, to_san(position, move)) == move);
            }
            position.play(successors[rng() % successors.size()].move);
        }
    }
}

TEST_CASE("of all 16-bit codes, only the generated moves are legal") {
    for (std::size_t seed = 1; seed <= 20; ++seed) {
        const book::Position position = test::generate_random_game(seed, 7 * seed).position();
        std::vector<book::Move> legal;
        for (unsigned code = 0; code <= 0xffff; ++code) {
            const book::Move move = book::Move::from_code(static_cast<std::uint16_t>(code));
            if (position.is_legal(move)) legal.push_back(move);
        }
        REQUIRE(std::ranges::is_permutation(legal, position.legal_moves()));
    }
}
