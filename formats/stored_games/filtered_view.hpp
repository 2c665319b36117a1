#pragma once

#include <memory>

#include "formats/stored_games/game_query.hpp"
#include "formats/stored_games/move_statistics.hpp"

namespace formats {

class GameSelection;

/// During its lifetime, a layered book reads as if only the games that match a query had been imported: its
/// counts, and the ratings that follow from them, are computed from the stored games on each access. All
/// other ratings stay. The view holds a read transaction, and the book must not be written meanwhile.
/// A filter that accepts all games changes nothing, and needs no stored games.
class FilteredView {
public:
    /// The constructor, or a later read of the book, throws `GamesNotStoredError` if the filter cannot be
    /// applied to all counts.
    FilteredView(book::LayeredBook& layered_book, const GameQuery& query);
    FilteredView(const FilteredView&) = delete;
    FilteredView& operator=(const FilteredView&) = delete;
    ~FilteredView();

    /// Returns the statistics of `move`, a result of `LayeredBook::get_moves` for the position `key`.
    MoveStatistics get_statistics(book::Key key, const book::BookMove& move);
    /// Returns the result of `format_filter_warnings`.
    [[nodiscard]] std::vector<std::string> format_warnings() const;

private:
    book::LayeredBook* layered_book_;
    book::LayeredBook::ReadScope read_scope_;
    GameQuery query_;
    std::vector<std::unique_ptr<GameSelection>> selections_;  ///< By layer; created when needed.
    std::vector<std::unique_ptr<book::MoveTransform>> count_guards_;
    std::vector<book::MoveTransform*> previous_transforms_;  ///< By layer; empty if no filter is applied.
};

}  // namespace formats
