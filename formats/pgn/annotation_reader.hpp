#pragma once

#include "editing/annotations.hpp"
#include "formats/diagnostic.hpp"
#include "formats/io/input.hpp"

namespace formats {

struct AnnotationReaderOptions {
    bool strict = false;
    std::optional<book::Variant> variant{};  ///< If set, games of other variants are ignored.
    /// An invalid move skips the rest of its variation. An invalid FEN or unsupported variant skips the game.
    DiagnosticHandler on_diagnostic{};
    /// Called once for each file that is not UTF-8, and is therefore read as Windows-1252.
    std::function<void(const std::string& file)> on_windows_1252{};
    /// Receives input bytes. An exception aborts the reading.
    std::function<void(std::uint64_t done, std::uint64_t total)> on_progress{};
};

/// Reads all variations, NAGs and comments of `inputs`. Throws `book::Error` if they contain no move.
book::AnnotatedMoveForest read_annotations(const InputList& inputs, const AnnotationReaderOptions& options);

/// Parses the movetext `moves`, which continues `prefix`. The moves of `prefix` become placeholders. Any
/// parse error throws `book::Error`.
book::AnnotatedMoveForest read_annotations(const book::Game& prefix, std::string_view moves,
                                           book::PieceLetters piece_letters = {});

}  // namespace formats
