#pragma once

// Generates games and PGN text.

#include <map>

#include "book/chess/game.hpp"

namespace test {

/// Plays `plies` random moves, or fewer if the game ends, each among the first `width` legal moves.
/// A small `width` makes games share their openings.
book::Game generate_random_game(std::uint64_t seed, std::size_t plies, std::size_t width = 256);

using TagValues = std::map<std::string, std::string>;

/// Returns a valid game that ends in an empty line. `tags` extend or override the Seven Tag Roster.
std::string make_pgn_game(const std::string& moves, const std::string& result = "1-0", TagValues tags = {});

/// Returns the games with seeds `first` to `first + count - 1`, each on ten lines.
std::string generate_random_pgn(int first, int count, std::size_t plies = 30);

std::string repeat_text(std::string_view text, std::size_t times);
std::string replace_text(std::string text, std::string_view from, std::string_view to);
std::vector<std::string> split_lines(const std::string& text);

}  // namespace test
