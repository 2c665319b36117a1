#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "book/chess/position.hpp"
#include "book/export.h"

namespace book {

/// A starting position and the legal moves played from it.
class Game {
public:
    Game() : Game(Position{}) {}
    explicit Game(const Position& start) : start_(start), position_(start), keys_{start.key()} {}

    /// Starts at `fen` (empty or `startpos` for the starting position) and calls `play_line(moves)`.
    /// `variant` is passed to `Position::from_fen`.
    BOOK_API static Game parse(std::string_view fen, std::string_view moves,
                               std::optional<Variant> variant = std::nullopt);

    [[nodiscard]] const Position& start() const noexcept { return start_; }
    [[nodiscard]] const Position& position() const noexcept { return position_; }
    [[nodiscard]] std::span<const Move> moves() const noexcept { return moves_; }
    /// The key before each move, followed by the key of the current position.
    [[nodiscard]] std::span<const Key> keys() const noexcept { return keys_; }
    /// Returns the side that plays the move at index `ply`.
    [[nodiscard]] Color mover(std::size_t ply) const noexcept {
        return ply % 2 == 0 ? start_.side_to_move() : ~start_.side_to_move();
    }
    /// Returns how many positions of the game, including the current one, have `key`.
    [[nodiscard]] BOOK_API int visits(Key key) const noexcept;

    /// Throws `Error` if `move` is illegal.
    BOOK_API void play(Move move);
    /// Plays the SAN or UCI moves in `text`, skipping move numbers, annotations and a result. Throws `Error`,
    /// with the game unchanged, if a move is invalid.
    BOOK_API void play_line(std::string_view text);
    /// Returns the game truncated to at most `ply_count` moves.
    [[nodiscard]] BOOK_API Game prefix(std::size_t ply_count) const;

    /// Returns text such as `1.e4 c5 2.Nf3`.
    [[nodiscard]] BOOK_API std::string to_san() const;
    /// Returns text such as `e2e4 c7c5 g1f3`.
    [[nodiscard]] BOOK_API std::string to_uci() const;

private:
    Position start_;
    Position position_;
    std::vector<Move> moves_;
    std::vector<Key> keys_;
};

}  // namespace book
