#pragma once

#include "book/chess/game.hpp"
#include "engine/move_source.hpp"
#include "formats/graph/memory_limit.hpp"
#include "formats/graph/reachability.hpp"
#include "formats/stored_games/game_query.hpp"
#include "formats/stored_games/move_statistics.hpp"
#include "operations/suggest_moves.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

struct ShowOptions {
    book::Game line{};
    book::Settings settings{};
    bool count_reachable_positions = false;  ///< Fills `MoveDetails::reachability`. Reads the whole book.
    formats::GameQuery games{};
    const MoveSource* model = nullptr;                  ///< Optional; fills `ShowResult::predictions`.
    std::size_t memory = formats::kDefaultMemoryBytes;  ///< The memory limit in bytes.
};

struct MoveDetails {
    book::BookMove book_move;
    book::Annotation annotation;
    std::optional<book::Evaluation> evaluation;
    std::optional<formats::ReachabilityCounts> reachability{};
    formats::MoveStatistics statistics{};

    /// Returns the rating points that learning has added to the base rating.
    [[nodiscard]] double get_rating_delta() const noexcept {
        return (book_move.rating.hundredths() - book_move.base.hundredths()) / 100.0;
    }
};

struct ShowResult {
    book::Game line;
    book::ResolvedSettings settings;
    std::optional<book::OpeningName> opening;
    /// The position's own annotation, with the shapes of the move that led to it.
    book::Annotation annotation{};
    std::string lower_layer_name{};       ///< The layer that supplies the moves; empty for the top layer.
    std::vector<MoveDetails> moves{};     ///< By descending probability.
    std::vector<std::string> warnings{};  ///< About the filter.
    /// Set if there is a model: its likeliest moves, or none if a book move qualifies.
    std::optional<Suggestions> predictions{};
};

/// Returns the book's moves in the position at the end of `options.line`.
ShowResult show_position(book::LayeredBook& layered_book, const ShowOptions& options);

}  // namespace bookctl
