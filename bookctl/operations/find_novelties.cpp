#include "operations/find_novelties.hpp"

#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "formats/pgn/chunks.hpp"
#include "formats/pgn/replay.hpp"

namespace bookctl {
namespace {

NoveltyDetails describe_novelty(book::LayeredBook& layered_book, const formats::MainLine& main_line,
                                const formats::Novelty& novelty) {
    const std::span moves(main_line.moves);
    book::Game line(main_line.start);
    for (const book::Move move : moves.first(novelty.ply)) line.play(move);
    NoveltyDetails details{
        .line = line,
        .move = novelty.move,
        .opening = layered_book.find_opening_name(line.keys()),
        .book_moves = layered_book.get_moves(line.position(), layered_book.resolve_settings({})),
        .is_deviation = novelty.is_deviation};
    if (novelty.return_ply) {
        const std::size_t ply = *novelty.return_ply - 1;
        book::Position position = main_line.start;
        for (const book::Move move : moves.first(ply)) position.play(move);
        details.return_move = to_numbered_san(position, moves[ply]);
    }
    return details;
}

}  // namespace

NoveltyResult find_novelties(book::LayeredBook& layered_book, const NoveltyOptions& options) {
    formats::NoveltyFinder finder(layered_book);
    NoveltyResult result;
    formats::MainLine line;
    std::uint64_t game_number = 0;
    for (formats::GameStream games(formats::expand_inputs(options.inputs));
         const formats::PgnGame* game = games.next();) {
        ++game_number;
        const formats::ColorMask sides = options.filter.get_matching_sides(*game, &result.filter_report);
        if (sides == 0) continue;
        if (const auto parse_error = read_main_line(*game, book::ImportedGame::kMaxPlies, line)) {
            if (options.on_diagnostic) options.on_diagnostic(games.locate(*parse_error));
            continue;
        }
        const std::optional<formats::Novelty> novelty =
            finder.add_game(line.start, line.moves, formats::get_only_color(sides));
        ++result.game_count;
        if (novelty) ++result.novelty_count;
        if (novelty && novelty->is_deviation) ++result.deviation_count;
        if (!options.on_game) continue;
        GameNovelty game_novelty{.game_number = game_number,
                                 .player_names = {game->tags.get_text(formats::Tag::white),
                                                  game->tags.get_text(formats::Tag::black)}};
        if (novelty) game_novelty.novelty = describe_novelty(layered_book, line, *novelty);
        options.on_game(game_novelty);
    }
    if (result.game_count == 0)
        throw book::Error(book::ErrorCode::bad_input,
                          "no usable game in the input" + result.filter_report.format_error_suffix());

    for (const formats::MissingMove& missing_move : finder.get_missing_moves(options.max_gap_count))
        result.gaps.push_back({missing_move, layered_book.find_opening_name(missing_move.line.keys())});
    return result;
}

}  // namespace bookctl
