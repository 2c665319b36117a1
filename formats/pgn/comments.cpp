#include "formats/pgn/comments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "book/chess/notation.hpp"
#include "chess/movetext_lexer.hpp"
#include "editing/nag.hpp"
#include "formats/io/text.hpp"

namespace formats {
namespace {

constexpr std::string_view kLiteralCommand = "[%text]";
constexpr std::string_view kJoinCommand = "[%join]";

constexpr bool is_whitespace(char c) noexcept {
    return static_cast<unsigned char>(c) <= ' ';
}

/// Parses an ASCII character reference such as `&#125;` into `character`. Returns its length, or 0.
std::size_t parse_character_reference(std::string_view text, char& character) {
    if (!text.starts_with("&#")) return 0;
    std::string_view rest = text.substr(2);
    const std::optional<signed char> code = book::consume_number<signed char>(rest);
    if (!code || *code <= 0 || !rest.starts_with(';')) return 0;
    character = static_cast<char>(*code);
    return text.size() - rest.size() + 1;
}

/// Appends `raw` to `text` with its character references decoded and each run of whitespace as one space.
void append_text(std::string& text, std::string_view raw) {
    for (bool has_pending_space = true; !raw.empty();) {
        std::size_t length = 1;
        char c = raw.front();
        if (is_whitespace(c)) {
            has_pending_space = true;
        } else {
            if (c == '&') length = std::max(length, parse_character_reference(raw, c));
            if (has_pending_space && !text.empty()) text += ' ';
            text += c;
            has_pending_space = false;
        }
        raw.remove_prefix(length);
    }
}

std::optional<book::Square> parse_shape_square(std::string_view text) noexcept {
    if (text.size() < 2 || text[0] < 'a' || text[0] > 'h' || text[1] < '1' || text[1] > '8')
        return std::nullopt;
    return book::square_at(text[0] - 'a', text[1] - '1');
}

/// Parses a list such as `Gd2d4,Rf7`, and skips anything else in it.
void parse_shapes(std::string_view list, std::vector<book::BoardShape>& shapes) {
    for (; !list.empty(); list.remove_prefix(1)) {
        const std::optional<book::Square> from = parse_shape_square(list.substr(1));
        if (from && book::is_upper(list[0]))
            shapes.push_back({*from, parse_shape_square(list.substr(3)).value_or(*from), list[0]});
    }
}

/// Returns the NAGs of `text` if it consists of their symbols, which may be in parentheses.
std::vector<std::uint16_t> parse_symbols(std::string_view text) {
    constexpr std::size_t kMaxLength = 16;
    std::vector<std::uint16_t> nags;
    if (text.size() > kMaxLength) return {};
    if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
    while (!(text = trim_whitespace(text)).empty()) {
        const book::NagSymbol* symbol = book::match_informant_symbol(text);
        const book::MovetextToken token = book::read_token(text);
        const int nag = symbol != nullptr ? symbol->nag : token.number;
        // A row of question marks is no mark.
        if (token.kind != book::MovetextToken::Kind::annotation || nag == 0 ||
            nag > std::numeric_limits<std::uint8_t>::max() || (book::is_mark(nag) && !nags.empty()))
            return {};
        nags.push_back(static_cast<std::uint16_t>(nag));
        text.remove_prefix(symbol != nullptr ? symbol->symbol.size() : token.length);
    }
    return nags;
}

void apply_command(std::string_view command, CommentParts& parts) {
    const std::string_view name(command.begin(), std::ranges::find_if(command, is_whitespace));
    const std::string_view argument = trim_whitespace(command.substr(name.size()));
    parts.skip |= name == "skip";
    parts.is_continuation |= name == "join";
    parts.is_placeholder |= name == "placeholder";
    if ((name == "rating" || name == "placeholder") && !argument.empty())
        parts.rating = book::Rating::parse(argument);
    if (name == "cal" || name == "csl") parse_shapes(argument, parts.annotation.shapes);
    if (name == "chapter") {
        std::string title;
        append_text(title, argument);
        parts.annotation.chapters.push_back(to_utf8(title));
    }
}

std::string escape_text(std::string_view text) {
    std::string escaped;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        const char c = text[offset];
        const std::string_view rest = text.substr(offset);
        const bool is_single_space = c == ' ' && offset > 0 && rest.size() > 1 && text[offset - 1] != ' ';
        if (c == '{' || c == '}' || rest.starts_with("[%") || rest.starts_with("[Event") ||
            rest.starts_with("&#") || (is_whitespace(c) && !is_single_space)) {
            escaped += fmt::format("&#{};", static_cast<int>(c));
        } else {
            escaped += c;
        }
    }
    return escaped;
}

}  // namespace

CommentParts parse_comment(std::string_view raw) {
    CommentParts parts;
    std::string& text = parts.annotation.text;
    const bool is_literal = raw.contains(kLiteralCommand);
    for (;;) {
        const std::size_t open = raw.find("[%");
        const std::size_t close = raw.find(']', open);
        if (close == std::string_view::npos) break;
        append_text(text, raw.substr(0, open));
        apply_command(trim_whitespace(raw.substr(open + 2, close - open - 2)), parts);
        raw.remove_prefix(close + 1);
    }
    append_text(text, raw);
    if (text.empty()) return parts;
    text = to_utf8(text);
    if (!is_literal) parts.annotation.nags = parse_symbols(text);
    if (!parts.annotation.nags.empty()) text.clear();
    return parts;
}

std::string escape_comment(std::string_view text) {
    return std::string(parse_symbols(text).empty() ? "" : kLiteralCommand) + escape_text(text);
}

std::vector<std::string> format_comments(std::string_view commands, std::string_view text) {
    // A comment has up to this many bytes of both, and escaping multiplies those of the text by at most 6.
    constexpr std::size_t kMaxPartSize = std::size_t{128} << 10;
    std::vector<std::string> comments(1);
    while (commands.size() > kMaxPartSize) {
        const std::size_t end = commands.find(']', kMaxPartSize - 1);
        if (end >= commands.size() - 1) break;
        comments.back() += commands.substr(0, end + 1);
        comments.emplace_back(kJoinCommand);
        commands.remove_prefix(end + 1);
    }
    comments.back() += commands;
    if (!commands.empty() && !text.empty()) comments.back() += ' ';
    while (text.size() > kMaxPartSize) {
        // The reader restores one space between comments. A longer word is split between UTF-8 sequences.
        std::size_t end = text.rfind(' ', kMaxPartSize - 1);
        const bool splits_word = end == 0 || end == std::string_view::npos;
        if (splits_word) end = kMaxPartSize;
        for (int count = 0; splits_word && count < 3 && (text[end] & 0xc0) == 0x80; ++count) --end;
        comments.back() += escape_comment(text.substr(0, end));
        comments.emplace_back(splits_word ? kJoinCommand : "");
        text.remove_prefix(splits_word ? end : end + 1);
    }
    comments.back() += escape_comment(text);
    return comments;
}

std::string format_shape(const book::BoardShape& shape) {
    return shape.color + to_string(shape.from) + (shape.to == shape.from ? "" : to_string(shape.to));
}

std::string format_shape_commands(std::span<const book::BoardShape> shapes) {
    // A list has no spaces at which it could be wrapped.
    constexpr std::size_t kMaxListSize = 10;
    std::string commands;
    for (const bool is_arrow : {false, true}) {
        std::size_t count = 0;
        for (const book::BoardShape& shape : shapes) {
            if ((shape.from != shape.to) != is_arrow) continue;
            if (count++ % kMaxListSize == 0) {
                commands += is_arrow ? "[%cal " : "[%csl ";
            } else {
                commands.back() = ',';
            }
            (commands += format_shape(shape)) += ']';
        }
    }
    return commands;
}

std::string format_chapter_command(std::string_view title) {
    std::string command = title.empty() ? "[%chapter" : "[%chapter ";
    for (const char c : escape_text(title)) command += c == ']' ? "&#93;" : std::string(1, c);
    return command += ']';
}

}  // namespace formats
