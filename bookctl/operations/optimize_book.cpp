#include "operations/optimize_book.hpp"

#include <fmt/format.h>

#include "engine/book_move_source.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {
namespace {

/// Returns the graph and the summary of its searches. The engines have exited by then.
std::pair<SearchGraph, SearchSummary> search_book(book::LayeredBook& layered_book,
                                                  const OpponentModel& opponent,
                                                  const book::ResolvedSettings& settings,
                                                  const OptimizeBookOptions& options) {
    SearchLimits limits = options.search_limits;
    if (!limits.has_budget()) limits.seconds = OptimizeBookOptions::kDefaultSeconds;
    EnginePool engine_pool = options.job.start_pool();
    SearchGraph graph(layered_book, get_expansion_start_lines(layered_book, options.start, options.variant),
                      settings, opponent, engine_pool.engine().name(), options.rules.max_plies);
    AnalysisSession session(layered_book.top(), engine_pool, limits, options.job.start_progress());
    const SearchSummary summary =
        run_planned_searches(graph, settings, options.rules, session, options.on_gain);
    return {std::move(graph), summary};
}

}  // namespace

OptimizeBookResult optimize_book(const OptimizeBookOptions& options) {
    const std::unique_ptr<const MoveSource> model = open_model(options.model);
    book::LayeredBook layered_book = open_layered_book(
        {options.path}, options.variant == book::Variant::chess960 ? book::Store::Access::create
                                                                   : book::Store::Access::write);
    std::optional<BookMoveSource> opponent_book;
    if (options.opponent_path) opponent_book.emplace(open_layered_book({*options.opponent_path}));
    // The other policies draw on the same ratings, but their probabilities change with each game.
    const book::ResolvedSettings settings = layered_book.resolve_settings({.policy = book::Policy::rating});
    const auto [graph, summary] = search_book(
        layered_book, {opponent_book ? &*opponent_book : nullptr, model.get()}, settings, options);
    throw_if_interrupted(summary.run_statistics);

    const Valuation valuation = compute_final_valuation(graph, settings, options.rules);
    OptimizeBookResult result{.searches = summary,
                              .before = compute_current_result(graph, settings, options.rules),
                              .after = valuation.get_root_result()};
    book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, options.command);
    result.ratings = write_ratings(transaction, valuation, options.rules.side);
    transaction.commit(fmt::format("{} added, {} rerated", format_count(result.ratings.added_count, "move"),
                                   format_integer(result.ratings.rerated_count)));
    return result;
}

}  // namespace bookctl
