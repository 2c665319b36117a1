#pragma once

// Explains why a filter matches no stored game.

#include <string>
#include <vector>

#include "formats/stored_games/game_selection.hpp"

namespace formats {

/// Returns one line for each player and exact time control of `filter` that is in no game of `selections`,
/// for speeds if no game has one, and for each range that is empty.
std::vector<std::string> format_filter_warnings(const GameSelections& selections, const GameFilter& filter);

}  // namespace formats
