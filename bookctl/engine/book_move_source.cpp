#include "engine/book_move_source.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace bookctl {

BookMoveSource::BookMoveSource(book::LayeredBook layered_book)
    : layered_book_(std::move(layered_book)), settings_(layered_book_.resolve_settings({})) {}

std::vector<book::Choice> BookMoveSource::get_choices(const book::Game& line) const {
    std::vector<book::Choice> choices;
    layered_book_.get_choices(line.position().key(), choices);
    remove_illegal_moves(choices, line.position());
    compute_probabilities(choices, settings_);
    std::erase_if(choices, [](const book::Choice& choice) { return choice.chance == 0; });
    std::ranges::stable_sort(choices, std::greater{}, &book::Choice::chance);
    return choices;
}

}  // namespace bookctl
