#include "operations/check_book.hpp"

#include <cassert>

#include "analysis/blunders.hpp"
#include "engine/analysis/confirmation.hpp"
#include "formats/evaluations/position_list.hpp"
#include "formats/io/output_file.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/pgn/blunder_writer.hpp"
#include "operations/number_format.hpp"

namespace bookctl {
namespace {

book::EvaluationGraph make_evaluation_graph(book::LayeredBook& layered_book, const CheckScope& scope) {
    return {layered_book, get_start_lines(layered_book, scope.start, scope.variant),
            layered_book.resolve_settings(scope.settings)};
}

ScoringReport run_scoring(book::EvaluationGraph& graph, const CheckBookOptions& options) {
    EnginePool engine_pool = options.job.start_pool();
    AnalysisSession session(graph.layered_book().top(), engine_pool, options.scope.search_limits,
                            options.job.start_progress());
    return score_graph(graph, options.scope.rules, session);
}

}  // namespace

CheckBookResult check_book(const CheckBookOptions& options) {
    const BookPaths& book_paths = options.scope.book_paths;
    assert(!options.apply || book_paths.lower_layer_paths.empty());
    if (options.pgn_path)
        formats::check_overwrite(*options.pgn_path, book_paths.get_all_paths(), options.force);
    book::LayeredBook layered_book = open_layered_book(book_paths, book::Store::Access::write);
    book::EvaluationGraph graph = make_evaluation_graph(layered_book, options.scope);
    CheckBookResult result{.scoring = run_scoring(graph, options)};
    throw_if_interrupted(result.scoring.run_statistics);

    const book::Minimax minimax(graph);
    std::vector<book::SuspectMove> suspects = find_suspect_moves(minimax, options.scope.rules);
    std::erase_if(suspects, [](const book::SuspectMove& suspect) { return !suspect.kind; });
    result.unconfirmed_count = std::erase_if(suspects, [&](const book::SuspectMove& suspect) {
        return !is_confirmed(minimax, suspect, result.scoring.engine_name,
                             options.scope.search_limits.nodes_per_position);
    });
    result.blunders = make_blunders(minimax, suspects);
    if (options.pgn_path) {
        formats::OutputFile file(*options.pgn_path);
        formats::write_blunders(result.blunders, file);
        file.commit();
    }
    {
        book::Transaction transaction(layered_book.top(), book::Transaction::Kind::unlogged);
        minimax.store_evaluations(transaction);
        transaction.commit();
    }
    if (options.apply) {
        book::Transaction transaction(layered_book.top(), book::Transaction::Kind::undoable, options.command);
        result.applied_count = apply_blunders(transaction, result.blunders);
        transaction.commit(format_count(result.applied_count, "move") + " rated 0");
    }
    return result;
}

ListUnscoredPositionsResult list_unscored_positions(const CheckScope& scope, const EngineSpec& engine,
                                                    formats::ByteSink& sink) {
    book::LayeredBook layered_book = open_layered_book(scope.book_paths, book::Store::Access::write);
    book::EvaluationGraph graph = make_evaluation_graph(layered_book, scope);
    ListUnscoredPositionsResult result{.engine_name = UciClient(engine).name(),
                                       .node_limit = scope.search_limits.nodes_per_position};
    const auto write_position = [&](const book::Position& position) {
        formats::write_position_line(position, sink);
        ++result.position_count;
    };
    for_each_unscored_position(graph, result.engine_name, scope.search_limits, write_position);
    if (result.position_count > 0) return result;

    graph.add_all_nodes();
    std::vector<ConfirmationSearch> searches =
        plan_confirmation(book::Minimax(graph), scope.rules, result.engine_name, result.node_limit,
                          scope.search_limits.total_nodes.value_or(UINT64_MAX));
    keep_deepest_searches(searches);
    for (const ConfirmationSearch& search : searches) write_position(graph.get_line(search.node).position());
    if (!searches.empty()) result.node_limit = searches.front().node_limit;
    return result;
}

}  // namespace bookctl
