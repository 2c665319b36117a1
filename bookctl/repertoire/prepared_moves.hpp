#pragma once

// Reads a book as the repertoire of one side. An *answer* is a qualifying move of that side. A *prepared
// reply* is a move of the opponent after which there is an answer, whatever its own rating is.

#include <span>
#include <vector>

#include "selection/layered_book.hpp"

namespace bookctl {

/// Returns the qualifying moves of `position`, most probable first.
std::vector<book::BookMove> get_answers(book::LayeredBook& layered_book, const book::Position& position,
                                        const book::ResolvedSettings& selection);

std::vector<book::Move> list_moves(std::span<const book::BookMove> book_moves);

struct PreparedReply {
    book::Move move;
    /// Proportional to the move's games plus one; lower for a move that only transposes. The sum is 1.
    double probability;
};

/// Returns the prepared replies in `position`, most probable first. They include the moves that the book
/// lacks but that transpose to a position with an answer.
std::vector<PreparedReply> get_prepared_replies(book::LayeredBook& layered_book,
                                                const book::Position& position,
                                                const book::ResolvedSettings& selection);

/// Returns whether `side` has an answer in `position` or, if the opponent is to move, after some reply.
bool has_answer_within_one_ply(book::LayeredBook& layered_book, const book::Position& position,
                               book::Color side, const book::ResolvedSettings& selection);

/// Returns whether a person chose `move`, by an annotation or a manual rating.
constexpr bool is_authored(const book::Choice& move) noexcept {
    return move.source == book::Source::notes || move.source == book::Source::hand;
}

}  // namespace bookctl
