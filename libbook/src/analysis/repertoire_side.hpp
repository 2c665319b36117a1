#pragma once

#include <optional>

#include "selection/layered_book.hpp"

namespace book {

/// Returns the side whose repertoire has moves in the position `key`, or nothing if both or neither do.
std::optional<Color> find_repertoire_side(LayeredBook& layered_book, Key key);

}  // namespace book
