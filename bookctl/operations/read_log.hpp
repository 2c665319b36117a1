#pragma once

// The two views of a book's history. Both are in chronological order.

#include <filesystem>
#include <functional>

#include "book/chess/game.hpp"
#include "learning/history.hpp"

namespace bookctl {

/// Returns the logged changes of the book at `path`. An entry for games learned live has a summary too.
std::vector<book::HistoryEntry> read_log(const std::filesystem::path& path);

/// `line` is the game up to its last credited move.
using LearnedGameCallback = std::function<void(const book::LearnedGame& game, const book::Game& line)>;

/// Calls `on_game` for each learned game of the book at `path`, except duplicates of games learned live.
void list_learned_games(const std::filesystem::path& path, const LearnedGameCallback& on_game);

}  // namespace bookctl
