#include "operations/score_suite.hpp"

#include <utility>

#include "engine/analysis/evaluation_writer.hpp"
#include "engine/analysis/reproducible_search.hpp"
#include "engine/analysis/search_limits.hpp"
#include "formats/stored_games/filtered_view.hpp"
#include "operations/export_validation.hpp"
#include "platform/permissions.hpp"

namespace bookctl {
namespace {

/// Searches exactly the lines that the export will examine, whatever the number of engines.
class SuiteScorer {
public:
    SuiteScorer(book::LayeredBook& layered_book, const ExportBookOptions& export_options,
                std::optional<std::uint64_t> nodes, std::string engine_name)
        : layered_book_(&layered_book),
          window_(export_options.suite.window),
          request_(export_options.suite.make_request()),
          sampler_(layered_book, export_options.start, layered_book.resolve_settings(export_options.settings),
                   request_),
          min_stored_nodes_(nodes.value_or(0)),
          nodes_(nodes.value_or(SearchLimits().nodes_per_position)),
          writer_(layered_book.top(), std::move(engine_name)) {}

    EnginePool::Task make_next_task() {
        while (accepted_count_ + pending_count_ < request_.count) {
            const std::optional<book::Game> line = sampler_.sample_next_line();
            if (!line) break;
            const book::Position& position = line->position();
            const std::optional<int> score =
                find_white_evaluation(*layered_book_, position, min_stored_nodes_);
            if (!score) return make_search_task(position);
            if (window_.contains(*score)) ++accepted_count_;
        }
        return {};
    }

    [[nodiscard]] bool report_progress(const ProgressCallback& progress) const {
        return progress(accepted_count_, request_.count);
    }

    /// Commits the evaluations since the previous call.
    void store_new_evaluations() { writer_.flush(); }

    [[nodiscard]] WhiteScores take_scores() noexcept { return std::move(scores_); }

private:
    EnginePool::Task make_search_task(const book::Position& position) {
        ++pending_count_;
        return [this, position](EngineWorker& worker) -> EnginePool::CompletionCallback {
            return [this, position, result = search_reproducibly(worker, position, nodes_)] {
                --pending_count_;
                if (result.stopped) return;
                const book::Evaluation evaluation = writer_.add_position_evaluation(position, result, nodes_);
                const int score = get_white_score(position, evaluation);
                if (window_.contains(score)) ++accepted_count_;
                scores_[position.key()] = score;
            };
        };
    }

    book::LayeredBook* layered_book_;
    ScoreWindow window_;
    book::SuiteRequest request_;
    book::SuiteSampler sampler_;
    std::uint64_t min_stored_nodes_;
    std::uint64_t nodes_;
    EvaluationWriter writer_;
    std::size_t accepted_count_ = 0;
    std::size_t pending_count_ = 0;  ///< Searches that have not completed.
    WhiteScores scores_;
};

}  // namespace

WhiteScores score_suite(const BookPaths& book_paths, const ExportBookOptions& requested_options,
                        const ScoreSuiteOptions& options) {
    check_export_target(requested_options);
    const ExportBookOptions export_options = resolve_suite_variant(requested_options);
    // An export must not migrate a book, which older releases could then not open.
    const bool is_writable =
        !needs_conversion(book_paths.path) && !platform::is_write_protected(book_paths.path) &&
        open_book(book_paths.path, book::Store::Access::read).get_format_version() == book::kFormatVersion;
    book::LayeredBook layered_book =
        open_layered_book(book_paths, is_writable ? book::Store::Access::write : book::Store::Access::read);
    EnginePool engine_pool = options.job.start_pool();
    SuiteScorer scorer(layered_book, export_options, options.nodes, engine_pool.engine().name());
    const ProgressCallback progress = options.job.start_progress();
    const auto store_and_report = [&] {
        if (is_writable) scorer.store_new_evaluations();
        return scorer.report_progress(progress);
    };
    // A view must not outlive a write, so each task gets its own.
    formats::GameCache game_cache;
    const auto make_next_task = [&] {
        const formats::FilteredView view(layered_book, {export_options.games.filter, &game_cache});
        return scorer.make_next_task();
    };
    throw_if_interrupted(engine_pool.run({.next = make_next_task, .tick = store_and_report}));
    return scorer.take_scores();
}

}  // namespace bookctl
