#include "operations/search_positions.hpp"

#include "engine/analysis/scoring.hpp"
#include "formats/evaluations/evaluation_jsonl.hpp"
#include "formats/evaluations/position_list.hpp"

namespace bookctl {

static_assert(formats::kMaxEvaluationCentipawns == uci::Score::kMate);

RunStatistics search_positions(const formats::Input& input, formats::ByteSink& sink,
                               const SearchPositionsOptions& options) {
    const std::vector<book::Position> positions = formats::read_positions(input);
    const auto write_evaluation = [&](const book::Position& position, const book::Evaluation& evaluation) {
        formats::write_evaluation_line(position, evaluation, sink);
    };
    EnginePool engine_pool = options.job.start_pool();
    const RunStatistics statistics = score_positions(positions, engine_pool, options.nodes_per_position,
                                                     write_evaluation, options.job.start_progress());
    if (statistics.interrupted)
        throw book::Error(book::ErrorCode::interrupted, "interrupted; some positions were not evaluated");
    return statistics;
}

}  // namespace bookctl
