#pragma once

#include <nanobind/nanobind.h>

#include "book/chess/game.hpp"

namespace binding {

/// A position argument of the Python API.
struct GameArgument {
    book::Game game;
};

/// Reads the public attributes of a python-chess `board`. Throws `book::Error` unless it has a valid position
/// of standard chess or Chess960, to which its moves lead legally. With `is_probe`, the moves are omitted if
/// they are illegal or cannot cause a repetition.
GameArgument convert_board(nanobind::handle board, bool is_probe);

}  // namespace binding
