#include "cli/export_options.hpp"

#include <utility>

namespace bookctl {

void declare_export_options(OptionRegistry& registry, ExportBookOptions& options) {
    static constexpr auto kNames = std::to_array<std::string_view>({"rating", "results"});
    declare_selection(registry, options.settings);
    registry.add_choice_option("--weights", options.weights, kNames,
                               ".bin, .abk: weights by probability, or by 2 x wins + draws");
    registry.add_number_option("--min-games", options.min_games, 0, INT64_MAX,
                               ".bin, .abk: omit moves with fewer games");
    registry.add_option(
        "--max-size", "SIZE", ".abk: omit the least probable lines beyond this size (32M)",
        [&](const std::string& value) { options.max_bytes = OptionRegistry::parse_size(value); });
    registry.add_flag("--force", options.force, "Overwrite a book, or a PGN file that bookctl did not write");
}

std::string format_export_option_error(ExportOptionError::Kind kind) {
    using enum ExportOptionError::Kind;
    switch (kind) {
        case suite_only:
            return "--count, --plies, --seed and scores are for opening suites: .epd, or .pgn with --count";
        case start: return "--at and --fen are for .pgn and .epd";
        case score_range: return "--min-score must not exceed --max-score";
        case advantage_range: return "--min-advantage must not exceed --max-advantage";
        case weights:
            return "--min-games and --weights are for .bin and .abk; `bookctl prune` removes moves from the "
                   "book itself";
        case max_size: return "--max-size is for .abk";
    }
    std::unreachable();
}

}  // namespace bookctl
