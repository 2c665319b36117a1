#include "formats/pgn/annotation_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "formats/pgn/annotation_parser.hpp"
#include "formats/pgn/parallel_reader.hpp"

namespace formats {

using book::AnnotatedMoveForest;

AnnotatedMoveForest read_annotations(const InputList& inputs, const AnnotationReaderOptions& options) {
    struct ParsedChunk {
        AnnotatedMoveForest forest;
        std::string non_utf8_file;  ///< Empty if the chunk is UTF-8.
    };
    AnnotatedMoveForest forest;
    std::string reported_file;
    read_in_parallel<ParsedChunk>(
        expand_inputs(inputs), options.strict, options.on_diagnostic,
        [&](const Chunk& chunk, ParsedChunk& parsed, std::vector<ParseError>& parse_errors) {
            parsed.forest.clear();
            parsed.non_utf8_file = book::is_utf8(chunk.text()) ? "" : chunk.file();
            parse_annotations(chunk.text(), chunk.text_options().piece_letters, options.variant,
                              parsed.forest,
                              [&](const ParseError& parse_error) { parse_errors.push_back(parse_error); });
        },
        [&](const ParsedChunk& parsed, std::uint64_t done, std::uint64_t total) {
            constexpr std::uint64_t kBytesPerMove = 8;
            constexpr std::uint64_t kMaxReservedNodes = 1 << 24;
            forest.reserve(std::min(total / kBytesPerMove, kMaxReservedNodes));
            forest.append(parsed.forest);
            if (options.on_windows_1252 && !parsed.non_utf8_file.empty() &&
                parsed.non_utf8_file != reported_file)
                options.on_windows_1252(reported_file = parsed.non_utf8_file);
            if (options.on_progress) options.on_progress(done, total);
        });
    if (forest.nodes().empty()) throw book::Error(book::ErrorCode::bad_input, "no usable game in the input");
    return forest;
}

AnnotatedMoveForest read_annotations(const book::Game& prefix, std::string_view moves,
                                     book::PieceLetters piece_letters) {
    // The prefix is in UCI notation, which no language's piece letters affect.
    std::string prefix_moves;
    for (book::Position position = prefix.start(); const book::Move move : prefix.moves()) {
        (prefix_moves += std::to_string(position.move_number())) +=
            position.side_to_move() == book::Color::white ? "." : "...";
        prefix_moves += to_uci(position, move) + ' ';
        position.play(move);
    }
    const std::string text =
        fmt::format("[Variant \"{}\"]\n[FEN \"{}\"]\n{} {}\n*", to_string(prefix.start().variant()),
                    prefix.start().fen(), prefix_moves, moves);
    AnnotatedMoveForest forest;
    parse_annotations(text, piece_letters, std::nullopt, forest, [](const ParseError& parse_error) {
        throw DiagnosticError(book::ErrorCode::invalid_argument, parse_error.message, parse_error.code);
    });
    if (forest.nodes().size() <= prefix.moves().size())
        throw book::Error(book::ErrorCode::invalid_argument, "the line has no moves");
    for (AnnotatedMoveForest::Id id = 0; id < prefix.moves().size(); ++id) forest[id].is_placeholder = true;
    return forest;
}

}  // namespace formats
