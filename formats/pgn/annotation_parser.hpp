#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "chess/piece_letters.hpp"
#include "editing/annotations.hpp"
#include "formats/diagnostic.hpp"

namespace formats {

/// Adds the moves and annotations of the games in `text` to `forest`. After an invalid move, it calls
/// `on_error` and skips the rest of that line. If `variant` is set, other games are ignored.
void parse_annotations(std::string_view text, book::PieceLetters piece_letters,
                       std::optional<book::Variant> variant, book::AnnotatedMoveForest& forest,
                       const std::function<void(const ParseError&)>& on_error);

}  // namespace formats
