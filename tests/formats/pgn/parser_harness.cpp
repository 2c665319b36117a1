#include "parser_harness.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "base/ascii.hpp"
#include "formats/pgn/replay.hpp"
#include "support/games.hpp"

namespace test {
namespace {

constexpr const char* kEventTag = "[Event \"Test\"]\n\n";

/// Adds 10 to each move number. Precondition: the numbers are below 10.
std::string shift_move_numbers(const std::string& text) {
    std::string shifted;
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        const bool is_token_start = offset == 0 || text[offset - 1] == ' ' || text[offset - 1] == '\n';
        const std::string rest = text.substr(offset + 1);
        const bool is_move_number =
            rest.starts_with('.') || (rest.starts_with(' ') && book::is_letter(rest[1]));
        if (is_token_start && text[offset] >= '1' && text[offset] <= '9' && is_move_number &&
            !rest.starts_with(".0-0."))
            shifted += '1';
        shifted += text[offset];
    }
    return shifted;
}

}  // namespace

std::string format_game(const formats::PgnGame& game) {
    formats::MainLine line;
    if (const std::optional<formats::ParseError> parse_error = read_main_line(game, 1000, line))
        return "(" + std::string(formats::kParseErrorNames[book::index(parse_error->code)]) + ")";
    std::string text;
    for (const book::Move move : line.moves) {
        text += to_san(line.start, move) + " ";
        line.start.play(move);
    }
    return text += to_string(game.result);
}

std::string parse_to_string(std::string_view text, formats::PgnReader::ParseMode mode) {
    // A copy with no terminator lets the address sanitizer see any read past the end.
    const std::vector<char> bytes(text.begin(), text.end());
    formats::PgnReader reader(mode);
    reader.start({bytes.data(), bytes.size()});
    std::string all;
    while (const formats::PgnGame* game = reader.next())
        all += (all.empty() ? "" : " | ") + format_game(*game);
    return all;
}

std::string parse_to_string(std::string_view text) {
    std::string fast = parse_to_string(text, formats::PgnReader::ParseMode::main_line);
    const std::string full = parse_to_string(text, formats::PgnReader::ParseMode::all_tokens);
    return fast == full ? fast : "fast path: " + fast + "; all tokens: " + full;
}

void check_movetext(const std::vector<ParserTestCase>& test_cases) {
    std::string opening;
    for (int move = 1; move <= 10; ++move)
        opening += std::to_string(move) + (move % 2 == 1 ? ". Nf3 Nf6 " : ". Ng1 Ng8 ");
    const std::string next_game = "\n\n" + make_pgn_game("1. d4", "0-1");
    for (const auto& [name, text, expected] : test_cases) {
        INFO(name << ": " << text);
        const std::string actual = parse_to_string(kEventTag + text);
        CHECK(actual == expected);
        if (actual != expected) continue;
        CHECK(parse_to_string(text) == expected);

        const std::string long_game = repeat_text("Nf3 Nf6 Ng1 Ng8 ", 5) + expected + " | d4 0-1";
        std::string read = long_game;
        for (std::size_t shift = 0; shift < 56 && read == long_game; shift += 5)
            read = parse_to_string(fmt::format("{}{}{}{}{}", kEventTag, opening, std::string(shift, ' '),
                                               shift_move_numbers(text), next_game));
        CHECK(read == long_game);
    }
}

void check_files(const std::vector<ParserTestCase>& test_cases) {
    const std::string adjacent_game = make_pgn_game("1. a3 {a comment} h6", "0-1");
    for (const auto& [name, text, expected] : test_cases) {
        INFO(name << ":\n" << text);
        const std::string actual = parse_to_string(text);
        CHECK(actual == expected);
        if (actual != expected) continue;
        CHECK(parse_to_string(fmt::format("{0}{1}{0}", adjacent_game, text)) ==
              "a3 h6 0-1 | " + expected + (expected.empty() ? "" : " | ") + "a3 h6 0-1");
    }
}

}  // namespace test
