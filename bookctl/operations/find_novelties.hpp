#pragma once

#include "formats/graph/novelty.hpp"
#include "formats/io/input.hpp"
#include "formats/pgn/filter.hpp"

namespace bookctl {

/// The move with which a game left the book.
struct NoveltyDetails {
    book::Game line;  ///< The moves before it.
    book::Move move;
    std::optional<book::OpeningName> opening;
    std::vector<book::BookMove> book_moves;  ///< The book's alternatives.
    bool is_deviation = false;               ///< See `formats::Novelty`.
    /// The later move that transposed back into the book, in numbered SAN.
    std::optional<std::string> return_move{};
};

struct GameNovelty {
    std::uint64_t game_number;                ///< From 1, counting filtered and skipped games too.
    std::array<std::string, 2> player_names;  ///< By color; empty if unknown.
    std::optional<NoveltyDetails> novelty{};  ///< Unset if the game ended within the book.
};

struct NoveltyOptions {
    formats::InputList inputs{};   ///< PGN.
    formats::GameFilter filter{};  ///< If it selects one side of a game, the book plays that side.
    std::size_t max_gap_count = 10;
    std::function<void(const GameNovelty&)> on_game{};  ///< Optional. Called in input order.
    formats::DiagnosticHandler on_diagnostic{};
};

/// A move that games played and the book lacks.
struct BookGap {
    formats::MissingMove missing_move;
    std::optional<book::OpeningName> opening;
};

struct NoveltyResult {
    std::uint64_t game_count = 0;       ///< Games that were neither filtered nor skipped.
    std::uint64_t novelty_count = 0;    ///< Those that left the book.
    std::uint64_t deviation_count = 0;  ///< Those of them in which the book's own side deviated.
    std::vector<BookGap> gaps;          ///< By descending frequency.
    formats::FilterReport filter_report;
};

/// Finds where each game leaves the book. Throws `book::Error` if the inputs have no usable game.
NoveltyResult find_novelties(book::LayeredBook& layered_book, const NoveltyOptions& options);

}  // namespace bookctl
