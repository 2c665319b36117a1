#pragma once

// Maps the typographic characters that word processors, web pages and DOS tools put in chess text to ASCII.

#include <cstddef>
#include <string>
#include <string_view>

namespace book {

/// The replacement for any non-ASCII letter.
inline constexpr char kNonAsciiLetter = '\x7f';

struct NormalizedCharacter {
    std::string_view ascii;  ///< One space for any whitespace; empty for an invisible character.
    std::size_t length;      ///< The number of input bytes consumed.
};

/// Normalizes the first character of `text`: a UTF-8 sequence, an HTML entity, or one byte of a code page.
/// `text` must not be empty.
NormalizedCharacter normalize_character(std::string_view text) noexcept;

/// Applies `normalize_character` to all of `text`, except that non-ASCII letters keep their bytes.
std::string normalize_text(std::string_view text);

/// Returns the length in bytes of the whitespace and invisible characters at the start of `text`.
std::size_t count_leading_whitespace(std::string_view text) noexcept;

}  // namespace book
