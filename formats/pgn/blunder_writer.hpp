#pragma once

#include "book/blunders.hpp"
#include "formats/io/byte_sink.hpp"

namespace formats {

/// Writes one PGN game per blunder: its line, the move with `??` or `?`, the refutation, and the better move
/// as a variation.
void write_blunders(std::span<const book::Blunder> blunders, ByteSink& out);

}  // namespace formats
