#pragma once

#include "engine/match/match.hpp"

namespace bookctl {

/// Formats `played` as PGN, with the comment `book` after each book move. `names` is indexed by player.
std::string to_pgn(const Match& match, const std::array<std::string, 2>& names, const PlayedGame& played);

}  // namespace bookctl
