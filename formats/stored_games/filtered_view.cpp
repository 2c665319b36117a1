#include "formats/stored_games/filtered_view.hpp"

#include <ranges>

#include "formats/stored_games/filter_warnings.hpp"
#include "formats/stored_games/game_selection.hpp"

namespace formats {
namespace {

/// Rejects the counts of a layer without stored games, to which no filter can be applied.
class CountGuard final : public book::MoveTransform {
public:
    explicit CountGuard(std::string book_name) : book_name_(std::move(book_name)) {}

    void apply(book::Key /*key*/, std::vector<book::MoveEntry>& entries) override {
        if (has_games(entries)) throw_unstored_counts_error(book_name_);
    }

private:
    std::string book_name_;
};

}  // namespace

FilteredView::FilteredView(book::LayeredBook& layered_book, const GameQuery& query)
    : layered_book_(&layered_book), read_scope_(layered_book), query_(query) {
    if (query.filter.accepts_all_games()) return;
    require_stored_games(layered_book);
    selections_ = select_games(layered_book, query);
    std::vector<book::MoveTransform*> transforms;
    for (auto&& [store, selection] : std::views::zip(layered_book.layers(), selections_)) {
        transforms.push_back(
            selection ? selection.get()
                      : count_guards_.emplace_back(std::make_unique<CountGuard>(store.name())).get());
    }
    for (auto&& [store, transform] : std::views::zip(layered_book.layers(), transforms))
        transform = store.exchange_move_transform(transform);
    previous_transforms_ = std::move(transforms);
}

FilteredView::~FilteredView() {
    for (auto&& [store, transform] : std::views::zip(layered_book_->layers(), previous_transforms_))
        store.exchange_move_transform(transform);
}

MoveStatistics FilteredView::get_statistics(book::Key key, const book::BookMove& move) {
    if (selections_.empty()) selections_ = select_games(*layered_book_, query_);
    GameSelection* selection = selections_[move.layer].get();
    return selection != nullptr ? selection->get_statistics(key, {move.move, {}, move.counts})
                                : MoveStatistics();
}

std::vector<std::string> FilteredView::format_warnings() const {
    return format_filter_warnings(selections_, query_.filter);
}

}  // namespace formats
