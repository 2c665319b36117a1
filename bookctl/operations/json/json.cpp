#include "operations/json/json.hpp"

#include <fmt/format.h>

#include <cmath>

#include "book/chess/notation.hpp"

namespace bookctl {

std::string to_text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string to_hex(book::Key key) {
    return fmt::format("{:016x}", key);
}

double round_fraction(double fraction) {
    return std::round(fraction * 1e6) / 1e6;
}

Json to_nullable_json(std::optional<int> number) {
    return number ? Json(*number) : Json();
}

Json to_json(const std::optional<book::Rating>& rating) {
    if (!rating) return {};
    return rating->banned() ? Json("ban") : Json(rating->points());
}

Json to_json(const std::optional<book::OpeningName>& opening) {
    return opening ? Json{{"eco", opening->eco}, {"name", opening->name}} : Json();
}

Json render_move(const book::Position& position, book::Move move) {
    return {{"san", to_san(position, move)}, {"uci", to_uci(position, move)}};
}

Json render_line(const book::Game& line) {
    Json moves = Json::array();
    book::Position position = line.start();
    for (const book::Move move : line.moves()) {
        moves.push_back(render_move(position, move));
        position.play(move);
    }
    return moves;
}

}  // namespace bookctl
