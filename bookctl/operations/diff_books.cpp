#include "operations/diff_books.hpp"

#include <cassert>
#include <utility>

namespace bookctl {

DiffResult diff_books(book::LayeredBook& first, book::LayeredBook& second, const DiffOptions& options) {
    assert(options.on_difference);
    DiffResult result;
    const auto list_difference = [&](const formats::MoveDifference& difference,
                                     std::optional<book::Game> line) {
        DifferenceDetails details{.difference = difference, .line = std::move(line)};
        if (details.line) {
            details.opening = first.find_opening_name(details.line->keys());
            if (!details.opening) details.opening = second.find_opening_name(details.line->keys());
        }
        options.on_difference(details);
        ++result.listed_count;
    };
    result.counts = formats::compare_books(first, second,
                                           {.max_listed_count = options.max_listed_count,
                                            .memory = {.bytes = options.memory},
                                            .on_counts = options.on_counts,
                                            .on_difference = list_difference});
    return result;
}

}  // namespace bookctl
