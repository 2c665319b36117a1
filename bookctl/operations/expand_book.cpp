#include "operations/expand_book.hpp"

#include <cassert>

#include "operations/number_format.hpp"

namespace bookctl {
namespace {

Expansion run_expansion(book::LayeredBook& layered_book, const ExpandBookOptions& options) {
    SearchLimits limits = options.search_limits;
    if (!limits.has_budget()) {
        const bool uses_chess960_starts =
            options.filter.variant == book::Variant::chess960 && options.games.empty() && !options.start;
        limits.position_count = uses_chess960_starts ? ExpandBookOptions::kDefaultChess960PositionCount
                                                     : ExpandBookOptions::kDefaultPositionCount;
    }
    const book::ResolvedSettings settings = layered_book.resolve_settings(options.settings);
    std::vector<LeafPosition> leaves =
        options.games.empty()
            ? find_leaf_positions(
                  layered_book,
                  get_expansion_start_lines(layered_book, options.start, options.filter.variant), settings,
                  options.rules.side)
            : find_missing_move_positions(layered_book, options.games, options.filter, options.on_diagnostic);
    EnginePool engine_pool = options.job.start_pool();
    AnalysisSession session(layered_book.top(), engine_pool, limits, options.job.start_progress());
    return find_new_moves(layered_book, settings, std::move(leaves), options.rules, session);
}

}  // namespace

ExpandBookResult expand_book(const ExpandBookOptions& options) {
    assert(options.games.empty() || !options.start);
    book::LayeredBook layered_book = open_layered_book(options.book_paths, book::Store::Access::create);
    book::Store& store = layered_book.top();
    const bool was_new = store.is_new();
    Expansion expansion = run_expansion(layered_book, options);
    throw_if_interrupted(expansion.run_statistics);

    book::Transaction transaction(store, book::Transaction::Kind::undoable, options.command);
    add_new_moves(transaction, expansion.moves);
    transaction.commit(format_count(expansion.moves.size(), "move") + " added");
    return {.expansion = std::move(expansion), .created_book = was_new && !store.is_new()};
}

}  // namespace bookctl
