#include "web/server/line_json.hpp"

#include "book/chess/notation.hpp"

namespace bookctl {

Json render_location(const book::Game& line) {
    Json moves = Json::array();
    book::Position position = line.start();
    for (const book::Move move : line.moves()) {
        moves.push_back(to_san(position, move));
        position.play(move);
    }
    const std::string fen = line.start().fen();
    return {{"fen", fen == book::Position().fen() ? "" : fen}, {"moves", moves}};
}

}  // namespace bookctl
