#include "operations/json/training_json.hpp"

namespace bookctl {
namespace {

Json render_training_input(const formats::GameCounts& games, std::uint64_t position_count) {
    return {{"games", games.counted},
            {"duplicates", games.duplicates},
            {"filtered", games.filtered},
            {"skipped", games.get_skipped_count()},
            {"positions", position_count}};
}

}  // namespace

Json to_json(const TrainModelResult& result) {
    const auto& [games, report, elo_range, parameter_count] = result;
    Json json = render_training_input(games, report.position_count);
    json["seconds"] = round_fraction(report.seconds);
    json["parameters"] = parameter_count;
    json["elo"] = elo_range.is_empty()
                      ? Json()
                      : Json{{"min", elo_range.min}, {"median", elo_range.median}, {"max", elo_range.max}};
    json["validation"] = {{"games", report.validation_game_count},
                          {"loss", round_fraction(report.validation.loss)},
                          {"top_1", round_fraction(report.validation.top_1)},
                          {"top_3", round_fraction(report.validation.top_3)}};
    return json;
}

Json to_json(const ExportVectorsResult& result) {
    return render_training_input(result.games, result.position_count);
}

}  // namespace bookctl
