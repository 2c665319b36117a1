#pragma once

// How a game ended, derived from its Termination tags and its final comment.

#include "formats/pgn/reader.hpp"

namespace formats {

enum class Termination : std::uint8_t { normal, adjudication, time, abandoned, illegal_move, unfinished };
inline constexpr auto kTerminationNames = std::to_array<std::string_view>(
    {"normal", "adjudication", "time", "abandoned", "illegal-move", "unfinished"});

/// Recognizes the tags and messages of cutechess, fastchess, xboard, Arena, Lichess, Chess.com and FICS. An
/// engine crash is `abandoned`, and a false claim is `illegal_move`. The default is `normal`.
Termination get_termination(const PgnGame& game);

/// Returns whether `game` has a Termination tag whose value is not recognized, and nothing else that
/// classifies it.
bool has_unrecognized_termination(const PgnGame& game);

}  // namespace formats
