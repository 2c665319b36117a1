#pragma once

#include <string_view>

#include "book/chess/game.hpp"

namespace bookctl {

/// Returns `line` followed by the moves in `text`. If `text` is PGN with tags, comments or variations, these
/// are the main line of its first game.
book::Game extend_line(book::Game line, std::string_view text);

}  // namespace bookctl
