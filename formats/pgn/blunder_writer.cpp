#include "formats/pgn/blunder_writer.hpp"

#include <fmt/format.h>

#include "formats/pgn/writer.hpp"

namespace formats {
namespace {

std::string describe_loss(const book::Blunder& blunder) {
    if (!blunder.concerns_mate()) return fmt::format("Loses {:.2f}", blunder.loss() / 100.0);
    return blunder.played.centipawns < -book::Evaluation::kMateThreshold ? "Allows mate" : "Misses mate";
}

}  // namespace

void write_blunders(std::span<const book::Blunder> blunders, ByteSink& out) {
    constexpr int kMistakeNag = 2;
    constexpr int kBlunderNag = 4;
    PgnWriter pgn;
    for (const book::Blunder& blunder : blunders) {
        const bool is_blunder = blunder.kind == book::Blunder::Kind::blunder;
        book::Position position = blunder.line.start();
        const auto play = [&](std::span<const book::Move> moves) {
            for (const book::Move move : moves) {
                pgn.write_move(position, move);
                position.play(move);
            }
        };
        const auto annotate = [&](const book::ScoredMove& scored_move, std::string_view text) {
            const int white_centipawns = position.side_to_move() == book::Color::white
                                             ? scored_move.centipawns
                                             : -scored_move.centipawns;
            const bool mate = std::abs(white_centipawns) > book::Evaluation::kMateThreshold;
            pgn.write_comment(text, mate ? "" : fmt::format("[%eval {:.2f}]", white_centipawns / 100.0));
        };
        pgn.begin_game(position, book::Result::unknown,
                       {{"Event", is_blunder ? "Blunder" : "Line that ends badly"}});
        play(blunder.line.moves());
        pgn.write_move(position, blunder.played.move);
        pgn.write_nag(is_blunder ? kBlunderNag : kMistakeNag);
        annotate(blunder.played, describe_loss(blunder) + (blunder.by_hand ? "; rated by hand" : ""));
        pgn.open_variation();
        pgn.write_move(position, blunder.better.move);
        annotate(blunder.better, "Better");
        pgn.close_variation();
        position.play(blunder.played.move);
        play(blunder.refutation);
        pgn.end_game();
        out.write(pgn.take_text());
    }
}

}  // namespace formats
