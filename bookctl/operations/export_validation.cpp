#include "operations/export_validation.hpp"

#include <utility>

namespace bookctl {

void validate_export_options(const ExportBookOptions& options) {
    using enum ExportOptionError::Kind;
    const formats::Format& format = get_export_format(options);
    const SuiteOptions& suite = options.suite;
    const ScoreWindow& window = suite.window;
    if (!is_suite_export(options) && (suite.line_count || suite.plies || suite.seed || window.is_set()))
        throw ExportOptionError(
            suite_only, "count, plies, seed and scores apply only to a suite: .epd, or .pgn with count");
    const bool has_start =
        !options.start.moves().empty() || options.start.start().key() != book::Position().key();
    if (has_start && format.write_suite == nullptr)
        throw ExportOptionError(start, "start applies only to a .pgn or .epd target");
    if (window.max_score && window.min_score > window.max_score)
        throw ExportOptionError(score_range, "min_score must not exceed max_score");
    if (window.max_advantage && window.min_advantage > window.max_advantage)
        throw ExportOptionError(advantage_range, "min_advantage must not exceed max_advantage");
    if (!format.has_weights && (options.min_games > 0 || options.weights != formats::Weights::rating))
        throw ExportOptionError(weights, "min_games and weights apply only to a .bin or .abk target");
    if (options.max_bytes && !format.has_size_limit)
        throw ExportOptionError(max_size, "max_size applies only to an .abk target");
}

ExportBookOptions resolve_suite_variant(ExportBookOptions options) {
    if (is_suite_export(options) && options.games.filter.variant)
        options.suite.variant = std::exchange(options.games.filter.variant, std::nullopt);
    return options;
}

}  // namespace bookctl
