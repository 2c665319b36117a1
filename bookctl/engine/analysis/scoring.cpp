#include "engine/analysis/scoring.hpp"

#include <algorithm>

#include "engine/analysis/confirmation.hpp"
#include "engine/analysis/reproducible_search.hpp"

namespace bookctl {
namespace {

class GraphScorer {
public:
    GraphScorer(book::EvaluationGraph& graph, AnalysisSession& session)
        : graph_(&graph), session_(&session), node_limit_(session.limits().nodes_per_position) {}

    /// Searches positions that have no reusable evaluation. Returns whether it has searched any.
    bool search_unscored_positions() {
        // The rest of the budget is reserved for confirming the findings.
        constexpr double kBudgetShare = 0.6;
        const std::uint64_t initial_count = report_.searched_count;
        next_index_ = 0;
        requested_count_ = initial_count;
        session_->run({.next = [&] { return make_next_request(); },
                       .get_progress = [&] { return get_progress(); },
                       .budget_share = kBudgetShare});
        while (!session_->statistics().interrupted && add_next_node()) {
        }
        return report_.searched_count > initial_count;
    }

    /// Deepens evaluations until every finding is confirmed or refuted, or the budget is exhausted.
    void confirm_findings(const book::BlunderRules& rules) {
        while (session_->can_search(node_limit_)) {
            std::vector<ConfirmationSearch> searches =
                plan_confirmation(book::Minimax(*graph_), rules, session_->engine().name(), node_limit_,
                                  session_->get_remaining_nodes());
            if (searches.empty()) return;
            planned_deep_count_ = report_.deepened_count + searches.size();
            keep_next_batch(searches);
            std::size_t batch_index = 0;
            const auto next = [&]() -> std::optional<SearchRequest> {
                if (batch_index == searches.size() || !session_->can_search(searches[batch_index].node_limit))
                    return std::nullopt;
                const auto [node, node_limit] = searches[batch_index++];
                return make_request(node, node_limit, report_.deepened_count);
            };
            session_->run({.next = next, .get_progress = [&] { return get_progress(); }});
        }
    }

    ScoringReport make_report() {
        report_.remaining_count = graph_->nodes().size() - report_.searched_count - report_.reused_count;
        report_.engine_name = session_->engine().name();
        report_.run_statistics = session_->statistics();
        return report_;
    }

private:
    using Index = book::EvaluationGraph::Index;

    /// A deeper search can change a refutation. Within a budget, the plan is therefore renewed after a part
    /// of it, so that the probable findings are complete when the budget ends.
    void keep_next_batch(std::vector<ConfirmationSearch>& searches) const {
        constexpr std::size_t kBatchesPerPlan = 8;
        constexpr std::size_t kMinBatchSize = 500;
        if (session_->limits().seconds || session_->limits().total_nodes)
            searches.resize(
                std::min(std::max(searches.size() / kBatchesPerPlan, kMinBatchSize), searches.size()));
        else
            keep_deepest_searches(searches);
    }

    std::optional<SearchRequest> make_next_request() {
        // Add nodes faster than they are searched, so that the total for the progress is known early.
        constexpr int kNodesPerRequest = 32;
        if (requested_count_ == session_->limits().position_count || !session_->can_search(node_limit_))
            return std::nullopt;
        for (int added_count = 0; added_count < kNodesPerRequest && add_next_node(); ++added_count) {
        }
        for (; next_index_ < graph_->nodes().size() || add_next_node(); ++next_index_) {
            if (is_scored(graph_->nodes()[next_index_])) continue;
            ++requested_count_;
            return make_request(next_index_++, node_limit_, report_.searched_count);
        }
        return std::nullopt;
    }

    /// Returns a request that stores the evaluation of node `index` and increments `completed_count`.
    SearchRequest make_request(Index index, std::uint64_t node_limit, std::uint64_t& completed_count) {
        const book::Position position = graph_->get_line(index).position();
        return {position, node_limit, [=, this, &completed_count](const SearchResult& result) {
                    graph_->set_evaluation(
                        index, session_->writer().add_position_evaluation(position, result, node_limit));
                    ++completed_count;
                }};
    }

    [[nodiscard]] AnalysisProgress get_progress() const {
        const std::uint64_t unscored_count = graph_->nodes().size() - report_.reused_count;
        return {report_.searched_count + report_.deepened_count,
                std::min(session_->limits().get_max_position_count(), unscored_count) + planned_deep_count_};
    }

    [[nodiscard]] bool is_scored(const book::EvaluationGraph::Node& node) const {
        return node.evaluation &&
               is_evaluation_reusable(*node.evaluation, session_->engine().name(), node_limit_);
    }

    bool add_next_node() {
        if (!graph_->add_next_node()) return false;
        if (is_scored(graph_->nodes().back())) ++report_.reused_count;
        return true;
    }

    book::EvaluationGraph* graph_;
    AnalysisSession* session_;
    std::uint64_t node_limit_;
    Index next_index_ = 0;
    std::uint64_t requested_count_ = 0;
    std::uint64_t planned_deep_count_ = 0;
    ScoringReport report_;
};

}  // namespace

ScoringReport score_graph(book::EvaluationGraph& graph, const book::BlunderRules& rules,
                          AnalysisSession& session) {
    GraphScorer scorer(graph, session);
    scorer.search_unscored_positions();
    scorer.confirm_findings(rules);
    while (scorer.search_unscored_positions()) scorer.confirm_findings(rules);
    return scorer.make_report();
}

void for_each_unscored_position(book::EvaluationGraph& graph, const std::string& engine,
                                const SearchLimits& search_limits,
                                const std::function<void(const book::Position&)>& visit) {
    for (std::uint64_t visited_count = 0;
         visited_count < search_limits.get_max_position_count() && graph.add_next_node();) {
        const std::span nodes = graph.nodes();
        const std::optional<book::Evaluation>& evaluation = nodes.back().evaluation;
        if (evaluation && is_evaluation_reusable(*evaluation, engine, search_limits.nodes_per_position))
            continue;
        visit(graph.get_line(static_cast<book::EvaluationGraph::Index>(graph.nodes().size() - 1)).position());
        ++visited_count;
    }
}

RunStatistics score_positions(
    std::span<const book::Position> positions, EnginePool& engine_pool, std::uint64_t node_limit,
    const std::function<void(const book::Position&, const book::Evaluation&)>& on_evaluation,
    const ProgressCallback& progress) {
    const std::string engine = engine_pool.engine().name();
    std::size_t dispatched_count = 0;
    std::size_t searched_count = 0;
    const auto make_next_task = [&]() -> EnginePool::Task {
        if (dispatched_count == positions.size()) return {};
        return [&, position = positions[dispatched_count++]](
                   EngineWorker& worker) -> EnginePool::CompletionCallback {
            return [&, position, result = search_reproducibly(worker, position, node_limit)] {
                if (result.stopped) return;
                on_evaluation(position, make_evaluation(position, result, engine, node_limit));
                ++searched_count;
            };
        };
    };
    return engine_pool.run(
        {.next = make_next_task, .tick = [&] { return progress(searched_count, positions.size()); }});
}

}  // namespace bookctl
