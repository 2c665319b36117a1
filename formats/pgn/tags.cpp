#include "formats/pgn/tags.hpp"

#include <algorithm>
#include <cassert>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/unicode_normalization.hpp"
#include "formats/io/text.hpp"
#include "formats/pgn/vector_scan.hpp"

namespace formats {
namespace {

constexpr std::size_t kMaxTagNameLength = 40;
constexpr std::size_t kMaxTagPairLength = 4096;

constexpr std::uint64_t hash_character(std::uint64_t hash, char c) noexcept {
    return hash * 129 + static_cast<unsigned char>(c | 0x20);
}

constexpr auto kTagNames = std::to_array<std::string_view>({"Event",
                                                            "Site",
                                                            "Date",
                                                            "Round",
                                                            "White",
                                                            "Black",
                                                            "Result",
                                                            "WhiteElo",
                                                            "BlackElo",
                                                            "ECO",
                                                            "UTCDate",
                                                            "UTCTime",
                                                            "Variant",
                                                            "TimeControl",
                                                            "Termination",
                                                            "Opening",
                                                            "Variation",
                                                            "FEN",
                                                            "GameStartTime",
                                                            "StartTime",
                                                            "Time",
                                                            "TerminationDetails",
                                                            "EndTime",
                                                            "Link",
                                                            "WhiteTimeControl",
                                                            "BlackTimeControl"});
static_assert(kTagNames.size() == book::index(Tag::other));

constexpr auto kNameHashes = [] {
    std::array<std::uint64_t, kTagNames.size()> hashes{};
    for (std::size_t i = 0; i < kTagNames.size(); ++i) {
        for (const char c : kTagNames[i]) hashes[i] = hash_character(hashes[i], c);
    }
    return hashes;
}();

/// A perfect hash table of the tags, indexed by the hash of the name modulo its size.
constexpr auto kTagsByHash = [] {
    constexpr std::size_t kSize = [] {
        for (std::size_t size = kNameHashes.size();; ++size) {
            auto slots = kNameHashes;
            for (std::uint64_t& slot : slots) slot %= size;
            std::ranges::sort(slots);
            if (std::ranges::adjacent_find(slots) == slots.end()) return size;
        }
    }();
    std::array<Tag, kSize> tags{};
    for (std::size_t i = 0; i < kNameHashes.size(); ++i) tags[kNameHashes[i] % kSize] = static_cast<Tag>(i);
    return tags;
}();

constexpr auto kIsNameCharacter = [] {
    std::array<bool, 256> table{};
    for (char c = 0; c < 127; ++c)
        table[static_cast<unsigned char>(c)] = book::is_letter(c) || book::is_digit(c) || c == '_';
    return table;
}();

/// Parses the tag name at `offset`, and advances `offset` past it.
std::optional<Tag> parse_tag_name(std::string_view text, std::size_t& offset) noexcept {
    if (offset >= text.size() || !book::is_letter(text[offset])) return std::nullopt;
    std::uint64_t hash = 0;
    for (const std::size_t end = std::min(text.size(), offset + kMaxTagNameLength);
         offset < end && kIsNameCharacter[static_cast<unsigned char>(text[offset])]; ++offset) {
        hash = hash_character(hash, text[offset]);
    }
    const Tag tag = kTagsByHash[hash % kTagsByHash.size()];
    return kNameHashes[book::index(tag)] == hash ? tag : Tag::other;
}

/// Returns the length of the quotation mark of any style at `offset`, or 0.
std::size_t get_quote_length(std::string_view text, std::size_t offset) noexcept {
    if (offset >= text.size()) return 0;
    if (text[offset] == '\xab' || text[offset] == '\xbb') return 1;  // Guillemets in Latin-1.
    const auto [ascii, length] = book::normalize_character(text.substr(offset));
    return ascii == "\"" || ascii == "'" ? length : 0;
}

/// Parses the value that starts at `start`, after the opening quote, and ends within `line`.
std::optional<TagPair> parse_quoted_value(Tag tag, std::string_view line, std::size_t start) noexcept {
    std::optional<TagPair> escaped;
    bool after_backslash = false;
    for (std::size_t offset = start; offset < line.size(); ++offset) {
        // A file was truncated within this tag and concatenated with another.
        if (line.substr(offset).starts_with("[Event \""))
            return TagPair{tag, line.substr(start, offset - start), offset};
        if (const std::size_t quote = get_quote_length(line, offset); quote != 0) {
            const std::size_t next =
                offset + quote + book::count_leading_whitespace(line.substr(offset + quote));
            if (next < line.size() && line[next] == ']') {
                escaped = TagPair{tag, line.substr(start, offset - start), next + 1};
                if (!after_backslash) break;
            }
        }
        after_backslash = line[offset] == '\\' && !after_backslash;
    }
    return escaped;  // In `"C:\games\"]` the backslash escapes nothing.
}

std::optional<TagPair> parse_malformed_tag_pair(std::string_view text) noexcept {
    text = text.substr(0, kMaxTagPairLength);
    const std::string_view line = text.substr(0, scan::find_line_break(text, 0));
    std::size_t offset = 1 + book::count_leading_whitespace(line.substr(1));
    const std::optional<Tag> tag = parse_tag_name(line, offset);
    if (!tag) return std::nullopt;
    if (offset < line.size() && (line[offset] == ':' || line[offset] == '=')) ++offset;
    offset += book::count_leading_whitespace(line.substr(offset));

    const std::size_t quote = get_quote_length(line, offset);
    if (quote == 0) {
        const std::size_t close = line.find_first_of("[]", offset);
        if (*tag == Tag::other || close == std::string_view::npos || line[close] == '[') return std::nullopt;
        return TagPair{*tag, line.substr(offset, close - offset), close + 1, false};
    }
    offset += quote;
    if (const auto pair = parse_quoted_value(*tag, line, offset)) return pair;
    // An email client may have wrapped the line.
    const std::size_t next_line = line.size() + book::count_leading_whitespace(text.substr(line.size()));
    if (next_line < text.size() && text[next_line] != '[') {
        if (const auto pair =
                parse_quoted_value(*tag, text.substr(0, scan::find_line_break(text, next_line)), offset))
            return pair;
    }
    std::string_view value = trim_whitespace(line.substr(offset));
    if (value.ends_with(']') || value.ends_with('"')) value.remove_suffix(1);
    return TagPair{*tag, value, line.size()};
}

}  // namespace

std::optional<TagPair> parse_tag_pair(std::string_view text) noexcept {
    assert(text.starts_with('['));
    std::size_t offset = 1;
    if (const std::optional<Tag> tag = parse_tag_name(text, offset);
        tag && text.substr(offset).starts_with(" \"")) {
        offset += 2;
        const std::size_t end = scan::find<'"', '\\', '\n', '\r', '['>(text, offset);
        if (text.substr(end).starts_with("\"]"))
            return TagPair{*tag, text.substr(offset, end - offset), end + 2};
    }
    return parse_malformed_tag_pair(text);
}

std::string_view get_tag_name(const TagPair& pair, std::string_view text) noexcept {
    if (pair.tag != Tag::other) return kTagNames[book::index(pair.tag)];
    const std::size_t start = 1 + book::count_leading_whitespace(text.substr(1));
    std::size_t end = start;
    parse_tag_name(text, end);
    return text.substr(start, end - start);
}

std::string unescape_tag_value(std::string_view raw) {
    const std::string_view value = trim_whitespace(raw);
    std::string unescaped;
    for (std::size_t offset = 0; offset < value.size(); ++offset) {
        const bool escape = value[offset] == '\\' && offset + 1 < value.size() &&
                            (value[offset + 1] == '"' || value[offset + 1] == '\\');
        const char c = value[escape ? ++offset : offset];
        if (static_cast<unsigned char>(c) > ' ') {
            unescaped += c;
        } else if (!unescaped.ends_with(' ')) {
            unescaped += ' ';
        }
    }
    return to_utf8(unescaped);
}

std::string Tags::get_text(Tag tag) const {
    return is_unknown(trim_whitespace(raw(tag))) ? std::string() : unescape_tag_value(raw(tag));
}

std::optional<int> Tags::get_number(Tag tag) const noexcept {
    std::string_view value = trim_whitespace(raw(tag));
    const std::optional<int> number = book::consume_number<int>(value);
    if (!number || *number < 1 || *number > 9) return number;
    // A spreadsheet writes 2400 as `2,400`, `2.400`, `2'400` or `2 400`, where the space may be a no-break
    // space.
    for (const std::string_view separator : {",", ".", "'", " ", "\xa0", "\u00a0", "\u202f", "\u2019"}) {
        if (!value.starts_with(separator)) continue;
        const std::string_view digits = value.substr(separator.size());
        if (std::min(digits.find_first_not_of("0123456789"), digits.size()) == 3)
            return *number * 1000 + book::parse_number<int>(digits.substr(0, 3)).value_or(0);
    }
    return number;
}

void Tags::erase_before(const char* position) noexcept {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (const auto tag = static_cast<Tag>(i); has(tag) && values_[i].data() < position)
            present_ &= ~to_bit(tag);
    }
}

}  // namespace formats
