#pragma once

// Renders the output of `PgnReader` as strings that tests can compare.

#include "formats/pgn/reader.hpp"

namespace test {

/// Returns the moves and result, as in `e4 e5 Nf3 1-0`, or the error, as in `(illegal move)`.
std::string format_game(const formats::PgnGame& game);

/// Formats all games of `text`, joined by ` | `.
std::string parse_to_string(std::string_view text, formats::PgnReader::ParseMode mode);
/// Parses `text` in both modes. If the results differ, returns both.
std::string parse_to_string(std::string_view text);

struct ParserTestCase {
    std::string name;
    std::string text;
    std::string expected;
};

/// Checks the movetext of one game with tags, without tags, and inside a long game at many alignments, where
/// the fast path reads it.
void check_movetext(const std::vector<ParserTestCase>& test_cases);

/// Checks each text as a whole file, and between two other games.
void check_files(const std::vector<ParserTestCase>& test_cases);

}  // namespace test
