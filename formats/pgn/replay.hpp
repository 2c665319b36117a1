#pragma once

// Resolves the moves of a parsed game against a position.

#include <utility>

#include "book/chess/notation.hpp"
#include "chess/move_resolution.hpp"
#include "formats/pgn/reader.hpp"

namespace formats {

/// Sets `position` to the start of `game`. Returns an error for an unsupported variant or an invalid FEN.
std::optional<ParseError> get_start_position(const PgnGame& game, book::Position& position);

/// Returns the variant of `game` by its Variant and FEN tags, or nullopt if it is unsupported.
std::optional<book::Variant> get_variant(const PgnGame& game);

/// Whether `game` passes the filter `variant`, which every game passes if it is unset.
inline bool matches_variant(const PgnGame& game, std::optional<book::Variant> variant) {
    return !variant || get_variant(game) == variant;
}

/// Explains why `unresolved_move`, at `offset`, is not a unique legal move in `position`.
ParseError make_move_error(const PgnGame& game, const book::Position& position,
                           book::UnresolvedMove unresolved_move, std::size_t offset);

/// Plays up to `plies` moves of the main line from `position`, calling `visit(position, move)` before each.
/// A null move ends the line.
template <class Visit>
std::optional<ParseError> replay_main_line(const PgnGame& game, book::Position& position, std::size_t plies,
                                           Visit visit) {
    plies = std::min(plies, game.moves.size());
    for (std::size_t ply = 0; ply < plies; ++ply) {
        const book::Move move = resolve_move(position, game.moves[ply]);
        if (!move) [[unlikely]] {
            if (game.moves[ply].kind() == book::UnresolvedMove::Kind::null) break;
            return make_move_error(game, position, game.moves[ply], game.offsets[ply]);
        }
        visit(std::as_const(position), move);
        position.play(move);
    }
    return std::nullopt;
}

/// The validated start position and main line of a game.
struct MainLine {
    book::Position start;
    std::vector<book::Move> moves;
};

/// Fills `line` with at most `plies` moves, or returns the game's error.
std::optional<ParseError> read_main_line(const PgnGame& game, std::size_t plies, MainLine& line);

}  // namespace formats
