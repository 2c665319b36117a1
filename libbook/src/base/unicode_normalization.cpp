#include "base/unicode_normalization.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/utf8.hpp"

namespace book {
namespace {

struct AsciiMapping {
    char32_t first;
    char32_t last;
    std::string_view ascii;
};

// clang-format off
/// The first range that contains a code point applies.
constexpr auto kUnicodeMappings = std::to_array<AsciiMapping>({
    {0x85, 0x85, " "}, {0xA0, 0xA0, " "}, {0x2000, 0x200A, " "}, {0x2028, 0x2029, " "}, {0x202F, 0x202F, " "},
    {0x205F, 0x205F, " "}, {0x3000, 0x3000, " "},
    {0xAD, 0xAD, ""}, {0x200B, 0x200F, ""}, {0x202A, 0x202E, ""}, {0x2060, 0x2069, ""}, {0xFE00, 0xFE0F, ""},
    {0xFEFF, 0xFEFF, ""},
    {0x2010, 0x2015, "-"}, {0x2212, 0x2212, "-"}, {0x2026, 0x2026, "..."}, {0x2044, 0x2044, "/"},
    {0x2215, 0x2215, "/"}, {0x2018, 0x201B, "'"}, {0x201C, 0x201F, "\""}, {0x2033, 0x2033, "\""},
    {0xAB, 0xAB, "\""}, {0xBB, 0xBB, "\""}, {0xBD, 0xBD, "1/2"}, {0xD7, 0xD7, "x"}, {0x2715, 0x2716, "x"},
    {0x2A2F, 0x2A2F, "x"}, {0x2020, 0x2020, "+"}, {0x2021, 0x2021, "#"}, {0x2217, 0x2217, "*"},
    {0xB1, 0xB1, "+/-"}, {0x2213, 0x2213, "-/+"}, {0x2A72, 0x2A72, "+="}, {0x2A71, 0x2A71, "=+"},
    {0x203C, 0x203C, "!!"}, {0x2047, 0x2047, "??"}, {0x2048, 0x2048, "?!"}, {0x2049, 0x2049, "!?"},
    // Figurines.
    {0x2654, 0x2654, "K"}, {0x2655, 0x2655, "Q"}, {0x2656, 0x2656, "R"}, {0x2657, 0x2657, "B"},
    {0x2658, 0x2658, "N"}, {0x2659, 0x2659, ""}, {0x265A, 0x265A, "K"}, {0x265B, 0x265B, "Q"},
    {0x265C, 0x265C, "R"}, {0x265D, 0x265D, "B"}, {0x265E, 0x265E, "N"}, {0x265F, 0x265F, ""},
    // Cyrillic and Greek homoglyphs of Latin letters.
    {0x430, 0x430, "a"}, {0x441, 0x441, "c"}, {0x435, 0x435, "e"}, {0x445, 0x445, "x"}, {0x41E, 0x41E, "O"},
    {0x43E, 0x43E, "o"}, {0x39F, 0x39F, "O"}, {0x3BF, 0x3BF, "o"},
    // Every other symbol.
    {0x80, 0xBF, "~"}, {0xF7, 0xF7, "~"}, {0x2000, 0x2BFF, "~"}, {0x1F000, 0x1FAFF, "~"},
});

/// Bytes that are not valid UTF-8. They are read as Windows-1252, or as DOS or Mac Roman where the
/// Windows-1252 character cannot occur in a move.
constexpr auto kCodePageMappings = std::to_array<AsciiMapping>({
    {0xA0, 0xA0, " "}, {0xAD, 0xAD, ""}, {0x96, 0x97, "-"}, {0x85, 0x85, "..."}, {0x91, 0x92, "'"},
    {0x93, 0x94, "\""}, {0x84, 0x84, "\""}, {0xBD, 0xBD, "1/2"}, {0xD7, 0xD7, "x"}, {0x86, 0x86, "+"},
    {0x87, 0x87, "#"}, {0xB1, 0xB1, "+/-"},
    {0xAB, 0xAB, "1/2"}, {0xFF, 0xFF, " "}, {0xC4, 0xC4, "-"}, {0xF1, 0xF1, "+/-"},
    {0xCA, 0xCA, " "}, {0xD0, 0xD1, "-"}, {0xC9, 0xC9, "..."}, {0xD2, 0xD3, "\""},
    {0x80, 0xBF, "~"}, {0xF7, 0xF7, "~"},
});

constexpr auto kEntities = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"&nbsp;", " "}, {"&quot;", "\""}, {"&amp;", "&"}, {"&frac12;", "1/2"}, {"&ndash;", "-"}, {"&mdash;", "-"},
    {"&hellip;", "..."}, {"&times;", "x"}, {"&plusmn;", "+/-"}, {"&gt;", ">"}, {"&lt;", "<"},
});
// clang-format on

constexpr auto kAsciiCharacters = [] {
    std::array<char, 128> characters{};
    for (std::size_t c = 0; c < characters.size(); ++c)
        characters[c] = c < ' ' || c == 127 ? ' ' : static_cast<char>(c);
    return characters;
}();

std::string_view find_ascii_mapping(std::span<const AsciiMapping> table, char32_t value) noexcept {
    const auto found = std::ranges::find_if(
        table, [&](const AsciiMapping& mapping) { return mapping.first <= value && value <= mapping.last; });
    return found == table.end() ? std::string_view(&kNonAsciiLetter, 1) : found->ascii;
}

/// Decodes an entity such as `&#189;` or `&#xBD;` at the start of `text`.
CodePoint decode_numeric_entity(std::string_view text) noexcept {
    text = text.substr(0, 10);
    if (!text.starts_with("&#") || text.size() < 4) return {};
    const bool hex = to_lower(text[2]) == 'x';
    std::string_view rest = text.substr(hex ? 3 : 2);
    const std::optional<std::uint32_t> value = consume_number<std::uint32_t>(rest, hex ? 16 : 10);
    if (!value || !rest.starts_with(';')) return {};
    return {*value, text.size() - rest.size() + 1};
}

std::string_view normalize_code_point(char32_t value) noexcept {
    if (value >= 0xFF01 && value <= 0xFF5E) value -= 0xFF01 - '!';  // Fullwidth forms.
    return value < 128 ? std::string_view(&kAsciiCharacters[value], 1)
                       : find_ascii_mapping(kUnicodeMappings, value);
}

}  // namespace

NormalizedCharacter normalize_character(std::string_view text) noexcept {
    assert(!text.empty());
    const auto byte = static_cast<unsigned char>(text[0]);
    if (byte == '&') {
        for (const auto& [entity, ascii] : kEntities) {
            if (text.starts_with(entity)) return {ascii, entity.size()};
        }
        if (const auto [value, length] = decode_numeric_entity(text); length != 0)
            return {normalize_code_point(value), length};
    }
    if (byte < 128) return {normalize_code_point(byte), 1};
    const auto [value, length] = decode_multibyte(text);
    if (length == 0) return {find_ascii_mapping(kCodePageMappings, byte), 1};
    return {normalize_code_point(value), length};
}

std::string normalize_text(std::string_view text) {
    std::string normalized;
    while (!text.empty()) {
        const auto [ascii, length] = normalize_character(text);
        normalized += ascii.starts_with(kNonAsciiLetter) ? text.substr(0, length) : ascii;
        text.remove_prefix(length);
    }
    return normalized;
}

std::size_t count_leading_whitespace(std::string_view text) noexcept {
    std::size_t offset = 0;
    while (offset < text.size()) {
        const auto byte = static_cast<unsigned char>(text[offset]);
        if (byte <= ' ') {
            ++offset;
            continue;
        }
        if (byte < 127 && byte != '&') break;
        const auto [ascii, length] = normalize_character(text.substr(offset));
        if (!ascii.empty() && ascii != " ") break;
        offset += length;
    }
    return offset;
}

}  // namespace book
