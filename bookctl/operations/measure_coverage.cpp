#include "operations/measure_coverage.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/stored_games/filtered_view.hpp"
#include "repertoire/prepared_moves.hpp"
#include "storage/undo.hpp"

namespace bookctl {
namespace {

/// Whether `reference` has only authored moves in `position`, while `repertoire` has moves from games.
bool are_books_swapped(book::LayeredBook& repertoire, book::LayeredBook& reference,
                       const book::Position& position) {
    const auto has_games = [](const book::BookMove& move) { return move.counts.games() > 0; };
    const auto is_from_repertoire = [&](const book::BookMove& move) {
        return !has_games(move) && (is_authored(move) || is_placeholder(move.source));
    };
    const std::vector<book::BookMove> reference_moves =
        reference.get_moves(position, book::ResolvedSettings());
    return !reference_moves.empty() && std::ranges::all_of(reference_moves, is_from_repertoire) &&
           std::ranges::any_of(repertoire.get_moves(position, book::ResolvedSettings()), has_games);
}

}  // namespace

CoverageResult measure_coverage(book::LayeredBook& repertoire, book::LayeredBook& reference,
                                const CoverageOptions& options) {
    formats::GameQuery games = options.games;
    // Only the opponent's moves are read from the reference, so a selected player is the opponent.
    games.filter.sides = formats::kBothColors;
    const bool is_swapped = are_books_swapped(repertoire, reference, options.rules.line.position());
    formats::FilteredView view(reference, games);
    std::vector<std::string> warnings = view.format_warnings();
    if (is_swapped) {
        warnings.push_back(
            fmt::format("the books may be swapped: the repertoire {} has imported games, and the opponent's "
                        "book {} has none",
                        repertoire.top().name(), reference.top().name()));
    }
    try {
        CoverageResult result{compute_coverage(repertoire, reference, options.rules), warnings};
        if (has_incomplete_counts(reference.top())) {
            result.warnings.push_back(
                fmt::format("moves were pruned or removed from {}; they cannot appear as gaps, so the "
                            "coverage may be too high",
                            reference.top().name()));
        }
        return result;
    } catch (const book::Error& error) {
        if (warnings.empty()) throw;
        throw book::Error(error.code(), std::string(error.what()) + "; " + warnings.front());
    }
}

}  // namespace bookctl
