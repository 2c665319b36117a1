// Writes many distinct games to standard output: each real opening several times, continued at random.
//
//     bench_distinct_games GAMES.pgn COPIES [SEED]

#include <fmt/format.h>

#include "book/chess/notation.hpp"
#include "formats/pgn/chunks.hpp"
#include "formats/pgn/replay.hpp"
#include "selection/selection.hpp"

namespace {

constexpr std::size_t kRealPlies = 20;
constexpr std::size_t kPlies = 80;

std::string generate_continuation(const formats::MainLine& opening, book::Rng& rng) {
    std::string text;
    book::Position position = opening.start;
    for (std::size_t ply = 0; ply < kPlies; ++ply) {
        book::Move move = ply < opening.moves.size() ? opening.moves[ply] : book::Move{};
        if (!move) {
            const auto legal = position.legal_moves();
            if (legal.empty()) break;
            move = std::span(legal)[rng() % legal.size()];
        }
        if (ply % 2 == 0) text += std::to_string(ply / 2 + 1) + ".";
        (text += to_san(position, move)) += ply % 14 == 13 ? '\n' : ' ';
        position.play(move);
    }
    return text;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 3) throw std::runtime_error("usage: bench_distinct_games GAMES.pgn COPIES [SEED]");
    const std::uint64_t copies = book::parse_seed(argv[2]);
    const std::uint64_t seed = argc > 3 ? book::parse_seed(argv[3]) : 0;
    book::Rng rng(seed);
    formats::MainLine opening;
    std::uint64_t round = 0;
    for (std::uint64_t copy = 0; copy < copies; ++copy) {
        for (formats::GameStream games({argv[1]}); const formats::PgnGame* game = games.next();) {
            if (read_main_line(*game, kRealPlies, opening) || game->tags.has(formats::Tag::fen)) continue;
            const std::string_view tags = game->text.substr(game->begin, game->offsets[0] - game->begin);
            // The start time is part of a game's identity.
            fmt::print("{}\n[Time \"{}:{}\"]\n\n{}{}\n\n", tags.substr(0, tags.rfind(']') + 1), seed, ++round,
                       generate_continuation(opening, rng), to_string(game->result));
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
