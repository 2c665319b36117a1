#pragma once

#include <string>

#include "book/chess/position.hpp"

namespace formats {

/// Returns the four fields that start an EPD record: a FEN without its two counters.
inline std::string format_epd_position(const book::Position& position) {
    const std::string fen = position.fen();
    return fen.substr(0, fen.rfind(' ', fen.rfind(' ') - 1));
}

}  // namespace formats
