#pragma once

// Character search in 16-byte vectors. Every x86-64 processor has SSE2, so there is no run-time dispatch.

#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace formats::scan {

/// Bit i is set if `bytes[i]` is one of `Chars` or, with `MatchWhitespace`, a space or control character.
template <bool MatchWhitespace, char... Chars>
constexpr std::uint32_t match16_scalar(const char* bytes) noexcept {
    std::uint32_t mask = 0;
    for (unsigned i = 0; i < 16; ++i) {
        const bool found =
            (MatchWhitespace && static_cast<unsigned char>(bytes[i]) <= ' ') || ((bytes[i] == Chars) || ...);
        mask |= static_cast<std::uint32_t>(found) << i;
    }
    return mask;
}

template <bool MatchWhitespace, char... Chars>
std::uint32_t match16(const char* bytes) noexcept {
#ifdef __SSE2__
    const __m128i lanes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
    __m128i found = MatchWhitespace ? _mm_cmpeq_epi8(_mm_min_epu8(lanes, _mm_set1_epi8(' ')), lanes)
                                    : _mm_setzero_si128();
    ((found = _mm_or_si128(found, _mm_cmpeq_epi8(lanes, _mm_set1_epi8(Chars)))), ...);
    return static_cast<std::uint32_t>(_mm_movemask_epi8(found));
#else
    return match16_scalar<MatchWhitespace, Chars...>(bytes);
#endif
}

template <bool MatchWhitespace, char... Chars>
std::uint64_t match64(const char* bytes) noexcept {
    std::uint64_t mask = 0;
    for (unsigned i = 0; i < 64; i += 16)
        mask |= std::uint64_t{match16<MatchWhitespace, Chars...>(bytes + i)} << i;
    return mask;
}

/// Returns the offset of the first of `Chars` at or after `offset`, or `text.size()`.
template <char... Chars>
std::size_t find(std::string_view text, std::size_t offset) noexcept {
    for (; offset + 16 <= text.size(); offset += 16) {
        if (const std::uint32_t mask = match16<false, Chars...>(text.data() + offset); mask != 0) {
            return offset + static_cast<std::size_t>(std::countr_zero(mask));
        }
    }
    while (offset < text.size() && ((text[offset] != Chars) && ...)) ++offset;
    return std::min(offset, text.size());
}

inline std::size_t find_line_break(std::string_view text, std::size_t offset) noexcept {
    return find<'\n', '\r'>(text, offset);
}

/// Counts LF, CRLF and lone CR.
std::size_t count_line_breaks(std::string_view text) noexcept;

}  // namespace formats::scan
