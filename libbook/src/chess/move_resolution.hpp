#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "book/chess/position.hpp"
#include "chess/unresolved_move.hpp"

namespace book {

/// Returns the legal move that matches `unresolved`, or an empty move unless exactly one matches.
Move resolve_move(const Position& position, UnresolvedMove unresolved) noexcept;

struct MoveError {
    enum class Cause : std::uint8_t { illegal, ambiguous, foreign, unreadable };
    Cause cause;
    std::string message;  ///< `3.Ne2 is ambiguous (Nce2 or Nge2)`
};

/// Explains why `resolve_move` failed. `text` is the source text of `unresolved`.
MoveError diagnose_move(const Position& position, UnresolvedMove unresolved, std::string_view text);

}  // namespace book
