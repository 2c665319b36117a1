#pragma once

#include <optional>
#include <vector>

#include "base/key_filter.hpp"
#include "selection/layered_book.hpp"

namespace book {

/// Returns the sum of the layers' position counts, an upper bound of the number of distinct positions.
std::uint64_t sum_position_counts(LayeredBook& layered_book);

struct Continuation {
    Move move{};
    double chance = 0;
    std::optional<Rating> rating{};  ///< Empty for a missing move.
    bool qualifies = false;          ///< The book can select this move.
};

/// Finds the moves by which a traversal leaves a position. Most of its lookups are for positions that the
/// book lacks. Once they have cost as much as a scan of the book, it builds a filter that avoids them, with 2
/// bytes per position. Positions that the book gains afterwards may be missed.
class ContinuationFinder {
public:
    /// `layered_book` must outlive this object. See `get_continuations` for `all`.
    ContinuationFinder(LayeredBook& layered_book, const ResolvedSettings& selection, bool all = false)
        : layered_book_(&layered_book), selection_(selection), all_(all) {}

    /// Returns the qualifying moves of `position`, most probable first. If there are none, the opponent is
    /// assumed to be on move: each connecting move (see missing_move.hpp) that leads to a qualifying move
    /// gets an equal probability. A placeholder counts as missing. With `all`, the remaining stored and
    /// connecting moves follow with `chance` 0.
    std::vector<Continuation> get_continuations(const Position& position);

    /// Returns whether the book can select a move in the position `key`.
    bool has_qualifying_move(Key key);

private:
    /// Sets `choices_` to the moves of `key` with their probabilities. Unless `all_`, it may omit them if
    /// none qualifies. Returns whether there are any.
    bool load_choices(Key key);
    void build_filter();

    LayeredBook* layered_book_;
    ResolvedSettings selection_;
    bool all_;
    std::uint64_t lookup_count_ = 0;
    std::optional<KeyFilter> filter_;  ///< The positions with a qualifying move; with `all_`, all positions.
    std::vector<Choice> choices_;
};

}  // namespace book
