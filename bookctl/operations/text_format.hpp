#pragma once

// Values as they appear in messages, log entries and JSON strings.

#include <optional>
#include <string>
#include <string_view>

#include "book/chess/game.hpp"
#include "book/opening_name.hpp"
#include "book/rating.hpp"

namespace bookctl {

/// Replaces each C0 or C1 control character in `text` with a space, so that it is safe to print on one line.
std::string strip_control_characters(std::string_view text);

/// `7`, `ban`, or `none` for a move that is not in the book.
std::string format_rating(const std::optional<book::Rating>& rating);
/// `B20 Sicilian Defense`, or an empty string.
std::string format_opening(const std::optional<book::OpeningName>& opening);
/// `win`, `draw`, `loss` or `unknown`.
std::string_view format_outcome(book::Outcome outcome);
/// `1.e4 c5`, preceded by the FEN in brackets if `line` does not begin at the standard starting position.
std::string format_line(const book::Game& line);

}  // namespace bookctl
