#pragma once

#include "book/chess/game.hpp"
#include "operations/json/json.hpp"

namespace bookctl {

/// Renders `line` as the client stores it in its URL: `fen` is empty for the standard start position.
Json render_location(const book::Game& line);

}  // namespace bookctl
