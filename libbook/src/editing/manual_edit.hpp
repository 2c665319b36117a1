#pragma once

#include "book/chess/game.hpp"
#include "storage/transaction.hpp"

namespace book {

struct ManualEdit {
    Move move{};
    std::optional<Rating> rating{};
    bool clears_rating = false;            ///< Removes the manual rating, so that the next source's applies.
    std::optional<std::string> comment{};  ///< An empty string removes the comment.
    bool lifts_ban = false;                ///< See `Editor::lift_ban`.
};

/// A move's base rating before and after an edit; empty if the book lacks the move.
struct BaseRatingChange {
    Move move;
    std::optional<Rating> before;
    std::optional<Rating> after;
};

/// Applies `edits` to the position at the end of `line` in one undoable transaction, logged as `command`.
/// Missing moves of `line` are added as placeholders rated 0. Returns one change per edit. Throws `Error` if
/// a move is illegal. `on_applied` runs before the commit, so it can read the result and still fail the edit.
std::vector<BaseRatingChange> apply_manual_edits(Store& store, const Game& line,
                                                 std::span<const ManualEdit> edits,
                                                 const std::string& command,
                                                 const Precondition& precondition = {},
                                                 const std::function<void()>& on_applied = {});

}  // namespace book
