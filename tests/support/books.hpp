#pragma once

// Creates and queries small books, with moves and ratings in the notation of the manual.

#include <functional>
#include <map>

#include "book/book.hpp"
#include "learning/learning.hpp"

namespace test {

/// Equivalent to `bookctl set BOOK --at LINE e4=7 d4=ban`.
void set_ratings(const std::filesystem::path& file, const std::string& line, const std::string& ratings);

/// Creates the book of the worked example, and returns `file`.
std::filesystem::path create_example_book(const std::filesystem::path& file);
/// The line that White plays in that example.
inline constexpr const char* kExampleLine = "e4 c5 Nc3 e6 f4";

/// Parses `moves` from the standard starting position.
book::Game parse_line(const std::string& moves);

using ByMove = std::map<std::string, double>;
/// Returns the probability of each move that qualifies after `moves`, by SAN.
ByMove get_chances_after(const book::Book& book, const std::string& moves);
/// Returns the SAN of the moves that qualify, in alphabetical order: `Nf3 c4`.
std::string get_playable_moves(const book::Book& book, const std::string& moves);
/// Returns the rating of each move of `side` in `moves` that is in the book: `7.5 7 7`.
std::string get_ratings_along(const book::Book& book, const std::string& moves,
                              book::Color side = book::Color::white);

/// Returns the code of the `book::Error` that `call` throws, or nullopt if it returns.
std::optional<book::ErrorCode> get_error_code(const std::function<void()>& call);

}  // namespace test
