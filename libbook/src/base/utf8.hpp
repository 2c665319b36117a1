#pragma once

#include <cstddef>
#include <string_view>

namespace book {

struct CodePoint {
    char32_t value;
    std::size_t length;  ///< The number of bytes decoded; 0 if decoding failed.
};

/// Decodes the multibyte UTF-8 sequence at the start of `text`, which must not be empty. Fails for ASCII and
/// for invalid, overlong or truncated sequences.
CodePoint decode_multibyte(std::string_view text) noexcept;

bool is_utf8(std::string_view text) noexcept;

}  // namespace book
