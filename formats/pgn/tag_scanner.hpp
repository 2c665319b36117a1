#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "base/ascii.hpp"
#include "formats/pgn/tags.hpp"
#include "formats/pgn/vector_scan.hpp"

namespace formats {

/// The fast path of `parse_tag_pair` for a well-formed pair. It caches that function's result for each name.
class TagScanner {
public:
    /// Returns the same as `parse_tag_pair`, or a pair of length 0 if that function is needed.
    /// Precondition: `text` starts with `[`.
    TagPair scan_pair(std::string_view text) noexcept {
        constexpr TagPair kNoPair{Tag::other, {}, 0};
        constexpr std::size_t kWindowEnd = 33;
        if (text.size() <= kWindowEnd) return kNoPair;
        const std::uint64_t delimiters = match_delimiters(&text[1]) << 1 | match_delimiters(&text[17]) << 17;
        const auto open_quote = static_cast<std::size_t>(std::countr_zero(delimiters));
        if (open_quote >= kPrefixMasks.size() || text[open_quote] != '"') return kNoPair;
        const std::uint64_t later_delimiters = delimiters & (delimiters - 1);
        const std::size_t close_quote = later_delimiters != 0
                                            ? static_cast<std::size_t>(std::countr_zero(later_delimiters))
                                            : scan::find<'"', '\\', '\n', '\r', '['>(text, kWindowEnd);
        if (close_quote + 1 >= text.size() || text[close_quote] != '"' || text[close_quote + 1] != ']')
            return kNoPair;

        Prefix prefix{};
        for (std::size_t i = 0; i < prefix.size(); ++i) {
            std::memcpy(&prefix[i], &text[1 + 8 * i], 8);
            prefix[i] &= kPrefixMasks[open_quote][i];
        }
        CacheEntry& entry = cache_[(prefix[0] + 3 * prefix[1]) * kHashFactor >> (64 - kCacheBits)];
        const std::string_view value(text.data() + open_quote + 1, close_quote - open_quote - 1);
        if (entry.prefix[0] != prefix[0] || entry.prefix[1] != prefix[1] || entry.open_quote != open_quote)
            [[unlikely]] {
            const std::optional<TagPair> pair = parse_tag_pair(text);
            // After `Name "`, the result does not depend on the value.
            if (!pair || pair->raw.data() != value.data() || !is_plain_prefix(text.substr(1, open_quote - 1)))
                return kNoPair;
            entry = {prefix, static_cast<std::uint8_t>(open_quote), pair->tag};
        }
        return {entry.tag, value, close_quote + 2};
    }

private:
    /// The bytes between the bracket and the opening quote.
    using Prefix = std::array<std::uint64_t, 2>;
    struct CacheEntry {
        Prefix prefix{};
        std::uint8_t open_quote = 0;
        Tag tag = Tag::other;
    };

    static constexpr unsigned kCacheBits = 8;
    /// The usual tags of Lichess, Chess.com, ChessBase and match runners get distinct slots.
    static constexpr std::uint64_t kHashFactor = 0xC69D4BD8B3FA7AA7;
    /// Indexed by the offset of the opening quote.
    static constexpr auto kPrefixMasks = [] {
        std::array<Prefix, sizeof(Prefix) + 2> masks{};
        for (std::size_t quote = 0; quote < masks.size(); ++quote) {
            for (std::size_t i = 0; i + 1 < quote; ++i)
                masks[quote][i / 8] |= std::uint64_t{0xff} << i % 8 * 8;
        }
        return masks;
    }();

    static std::uint64_t match_delimiters(const char* bytes) noexcept {
        return scan::match16<false, '"', '\\', '\n', '\r', '['>(bytes);
    }
    /// Precondition: `parse_tag_pair` accepts a pair with this prefix.
    static bool is_plain_prefix(std::string_view prefix) noexcept {
        return prefix.ends_with(' ') &&
               std::ranges::all_of(prefix.substr(0, prefix.size() - 1), book::is_letter);
    }

    std::array<CacheEntry, 1 << kCacheBits> cache_{};
};

}  // namespace formats
