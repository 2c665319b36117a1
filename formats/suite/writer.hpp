#pragma once

#include "book/chess/game.hpp"
#include "formats/io/byte_sink.hpp"
#include "selection/layered_book.hpp"

namespace formats {

enum class SuiteFormat : std::uint8_t { epd, pgn };

/// Writes `lines` for cutechess and fastchess: the final positions as EPD, or the moves as PGN.
/// `layered_book` supplies the opening names.
void write_suite(book::LayeredBook& layered_book, std::span<const book::Game> lines, SuiteFormat format,
                 ByteSink& out);

}  // namespace formats
