#include "operations/json/blunder_json.hpp"

#include "book/chess/notation.hpp"

namespace bookctl {

Json to_json(const book::Blunder& blunder) {
    const book::Position& position = blunder.line.position();
    book::Game refutation(position.after(blunder.played.move));
    for (const book::Move move : blunder.refutation) refutation.play(move);
    return {{"kind", blunder.kind == book::Blunder::Kind::blunder ? "blunder" : "bad_line"},
            {"line", blunder.line.to_san()},
            {"fen", position.fen()},
            {"chance", round_fraction(blunder.chance)},
            {"san", to_san(position, blunder.played.move)},
            {"uci", to_uci(position, blunder.played.move)},
            {"score", blunder.played.centipawns},
            {"loss", blunder.loss()},
            {"better", to_san(position, blunder.better.move)},
            {"refutation", refutation.to_san()},
            {"by_hand", blunder.by_hand}};
}

}  // namespace bookctl
