#pragma once

#include <array>
#include <cstdint>

#include "book/chess/position.hpp"

namespace formats::ctg {

/// Returns the legal moves that `code` may denote in `position`, which is in normal form, followed by empty
/// moves. There are two only for the ambiguous codes of the second queen.
std::array<book::Move, 2> decode_move(const book::Position& position, std::uint8_t code) noexcept;

}  // namespace formats::ctg
