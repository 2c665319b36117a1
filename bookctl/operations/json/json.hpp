#pragma once

// The JSON type, and conversions of the values that occur in many results.

#include <nlohmann/json.hpp>
#include <optional>

#include "book/chess/game.hpp"
#include "book/chess/types.hpp"
#include "book/opening_name.hpp"
#include "book/rating.hpp"

namespace bookctl {

using Json = nlohmann::ordered_json;

/// Serializes `json` on one line. Invalid UTF-8 is replaced with U+FFFD.
std::string to_text(const Json& json);

/// Returns 16 hexadecimal digits.
std::string to_hex(book::Key key);
/// Rounds to six decimal places.
double round_fraction(double fraction);

/// A number or null.
Json to_nullable_json(std::optional<int> number);
/// A number, `"ban"` or null.
Json to_json(const std::optional<book::Rating>& rating);
/// An object with `eco` and `name`, or null.
Json to_json(const std::optional<book::OpeningName>& opening);

/// Returns `{"san", "uci"}`.
Json render_move(const book::Position& position, book::Move move);
/// Returns an array with `render_move` of each move of `line`.
Json render_line(const book::Game& line);

}  // namespace bookctl
