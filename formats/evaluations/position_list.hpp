#pragma once

// Positions to evaluate, one FEN per line. `check --list` writes them and `search` reads them.

#include <vector>

#include "book/chess/position.hpp"
#include "formats/io/byte_sink.hpp"
#include "formats/io/input.hpp"

namespace formats {

void write_position_line(const book::Position& position, ByteSink& sink);
/// Throws `book::Error` with the input name and line number of an invalid FEN.
std::vector<book::Position> read_positions(const Input& input);

}  // namespace formats
