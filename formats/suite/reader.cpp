#include "formats/suite/reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "book/error.hpp"
#include "formats/evaluations/line_parser.hpp"
#include "formats/pgn/chunks.hpp"
#include "formats/pgn/replay.hpp"

namespace formats {
namespace {

using OpeningVisitor = std::function<void(book::Game)>;

constexpr char kEpdCommentMarker = '#';

/// True if the first line that is no comment starts with the eight ranks of a board.
bool starts_with_board(std::string_view text) noexcept {
    while ((text = trim_whitespace(text)).starts_with(kEpdCommentMarker))
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
    return std::ranges::count(text.substr(0, text.find_first_of(" \t\r\n")), '/') >= 7;
}

void read_epd_openings(std::string_view text, const std::string& name, std::optional<book::Variant> variant,
                       const OpeningVisitor& visit) {
    for_each_line(text, name, [&](std::string_view line) {
        if (line.starts_with(kEpdCommentMarker)) return;
        const book::Position position = book::Position::from_fen(line, variant);
        if (!variant || position.variant() == variant) visit(book::Game(position));
    });
}

void read_pgn_openings(const Input& input, std::optional<book::Variant> variant,
                       const OpeningVisitor& visit) {
    MainLine line;
    for (GameStream games({input}, PgnReader::ParseMode::main_line_or_position);
         const PgnGame* game = games.next();) {
        if (!matches_variant(*game, variant)) continue;
        if (const std::optional<ParseError> parse_error = read_main_line(*game, game->moves.size(), line))
            report_diagnostic(games.locate(*parse_error), /*strict=*/true, {});
        book::Game opening(line.start);
        for (const book::Move move : line.moves) opening.play(move);
        visit(std::move(opening));
    }
}

}  // namespace

void read_suite(const Input& input, std::optional<book::Variant> variant, const OpeningVisitor& visit) {
    bool has_opening = false;
    const OpeningVisitor record_opening = [&](book::Game opening) {
        has_opening = true;
        visit(std::move(opening));
    };
    for (InputReader reader({input}, InputReader::Content::suite); reader.next();) {
        const std::string content = reader.read_to_end();
        std::string_view text = content;
        if (text.starts_with(kUtf8ByteOrderMark)) text.remove_prefix(kUtf8ByteOrderMark.size());
        if (get_content_extension(reader.name()) == ".epd" || starts_with_board(text)) {
            read_epd_openings(text, reader.name(), variant, record_opening);
            continue;
        }
        Input decoded_input = Input::from_bytes(reader.name(), text);
        TextOptions text_options = input.text_options();
        text_options.encoding.clear();
        decoded_input.set_text_options(text_options);
        read_pgn_openings(decoded_input, variant, record_opening);
    }
    if (has_opening) return;
    throw book::Error(book::ErrorCode::bad_input,
                      fmt::format("{} contains no opening in EPD or PGN{}", input.name(),
                                  variant ? fmt::format(" of the variant {}", to_string(*variant)) : ""));
}

}  // namespace formats
