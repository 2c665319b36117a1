#pragma once

#include <span>
#include <string>

#include "book/chess/position.hpp"
#include "book/choice.hpp"

namespace bookctl {

/// A move that the proxy plays without the engine.
struct ProxyResponse {
    book::Move move{};          ///< Null if there is no legal move.
    book::Move reply{};         ///< The opponent's most probable move after `move`, or null.
    std::string description{};  ///< The source of the move, and the candidates with their probabilities.
    bool is_book_move = false;
};

/// Returns text such as `: e4 60%, d4 40%` for the `choices` that have a chance.
std::string format_candidates(const book::Position& position, std::span<const book::Choice> choices);

}  // namespace bookctl
