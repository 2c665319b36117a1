#include "operations/inspect_line.hpp"

#include <ranges>

#include "graph/continuations.hpp"

namespace bookctl {

InspectLineResult inspect_line(book::LayeredBook& layered_book, const InspectLineOptions& options) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    InspectLineResult result;
    for (const auto& [key, move] : std::views::zip(options.line.keys(), options.line.moves()))
        result.is_in_book.push_back(layered_book.contains_move(key, move));
    const book::ResolvedSettings settings = layered_book.resolve_settings(options.settings);
    for (const book::Continuation& continuation :
         book::ContinuationFinder(layered_book, settings).get_continuations(options.line.position())) {
        if (!continuation.qualifies) result.transposing_moves.push_back(continuation.move);
    }
    return result;
}

}  // namespace bookctl
