#pragma once

#include <functional>
#include <optional>

#include "book/chess/game.hpp"
#include "formats/io/input.hpp"

namespace formats {

/// Calls `visit` for each opening of a suite, in order. The content selects the format: one EPD record or FEN
/// per line, or PGN. Throws `book::Error` if an opening is invalid, with its line number, or if there is
/// none. If `variant` is set, it is declared for EPD records, and openings of other variants are ignored.
void read_suite(const Input& input, std::optional<book::Variant> variant,
                const std::function<void(book::Game)>& visit);

}  // namespace formats
