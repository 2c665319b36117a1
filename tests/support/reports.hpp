#pragma once

// Queries and assertions that run bookctl in a sandbox.

#include "support/sandbox.hpp"

namespace test {

/// Returns the shell-quoted path of the sample games.
std::string get_sample_games_path();

/// Returns a checksum that is equal for books with the same moves, ratings and counts.
std::string get_book_fingerprint(const Sandbox& sandbox, const std::string& book);

/// Returns `field` of each move that `bookctl show ARGUMENTS` lists, by SAN: `{"e4": 7.0}`.
Json get_shown_field(const Sandbox& sandbox, const std::string& arguments, const std::string& field);

/// Checks that `command` exits with `status`, prints `reason` to stderr, and changes no file in the sandbox.
void check_command_fails(const Sandbox& sandbox, const std::string& command, int status,
                         const std::string& reason);

}  // namespace test
