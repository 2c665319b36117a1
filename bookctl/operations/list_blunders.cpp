#include "operations/list_blunders.hpp"

#include <algorithm>

namespace bookctl {

ListBlundersResult list_blunders(book::LayeredBook& layered_book, const ListBlundersOptions& options) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const bool has_evaluations = std::ranges::any_of(
        layered_book.layers(), [](book::Store& store) { return !store.is_empty(book::Table::evaluations); });
    if (!has_evaluations) return {};  // Avoids traversing the whole book.
    std::vector<book::Blunder> blunders =
        find_blunders(layered_book, layered_book.resolve_settings(options.settings));
    const std::size_t total_count = blunders.size();
    blunders.resize(std::min(total_count, options.max_count));
    return {.has_evaluations = true, .total_count = total_count, .blunders = std::move(blunders)};
}

}  // namespace bookctl
