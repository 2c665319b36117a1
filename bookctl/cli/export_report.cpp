#include "cli/export_report.hpp"

#include <utility>

#include "cli/output.hpp"

namespace bookctl {
namespace {

std::string_view get_empty_export_hint(EmptyExportReason::Kind kind) {
    switch (kind) {
        using enum EmptyExportReason::Kind;
        case no_moves:
            return "Import games, rate moves with `bookctl set`, or name its lower layer with --under";
        case no_matching_games: return "Relax them";
        case no_reachable_moves: return "A .csv export lists them by key";
        case no_line_in_score_window:
            return "Widen the window, or search the missing scores with `bookctl export --engine`";
        case no_line_long_enough: return "Try fewer --plies, or --mode wide";
        case too_few_games: return "Lower --min-games";
        case cycle_minimum: return "Try --policy rating";
        case no_wins_or_draws: return "Try --weights rating";
        case ratings_below_minimum:
            return "A move's rating never exceeds its number of games, so import more games, or export with "
                   "--mode wide or --mode fun";
    }
    std::unreachable();
}

void print_suite_shortfall(const SuiteStatistics& suite, std::uint64_t line_count) {
    print_to_stderr("Only {} of {} plies {}, not {}. A wider --mode or other --plies may give more.\n",
                    format_count(line_count, "distinct line"), suite.plies,
                    suite.is_search_truncated ? "were found before the search was stopped" : "exist",
                    format_integer(suite.requested_line_count));
    if (suite.outside_window_count > 0)
        print_to_stderr("  {} more end outside the score window\n",
                        format_integer(suite.outside_window_count));
    if (suite.unevaluated_count > 0) {
        print_to_stderr("  {} more have no score yet; --engine searches them\n",
                        format_integer(suite.unevaluated_count));
    }
}

/// Returns the cause of an omission, and the option that includes the move.
std::string describe_omission(formats::OmissionReason reason, book::Rating min_rating) {
    switch (reason) {
        using enum formats::OmissionReason;
        case ban: return "banned; include with a new rating from `bookctl set`";
        case too_few_games: return "too few games; include with a lower --min-games";
        case policy: return "excluded by the policy; include with --policy rating";
        case zero_rating: return "rated 0; include with --mode fun";
        case low_rating:
            return fmt::format("rated below {}; include with --min-rating 0 or --mode fun",
                               to_string(min_rating));
        case no_wins_or_draws: return "no wins or draws; include with --weights rating";
        case unreachable:
            return "not reachable from the standard starting position, such as Chess960; include by "
                   "exporting to .bin";
        case size_limit: return "beyond the size limit; include by exporting with a larger --max-size";
    }
    std::unreachable();
}

}  // namespace

void print_export_warnings(const ExportBookResult& result, const std::filesystem::path& target) {
    print_warnings(result.warnings);
    if (const auto& reason = result.empty_reason) {
        print_to_stderr("bookctl: no move qualifies, so {} was not written: {}. {}.\n", target.string(),
                        reason->message, get_empty_export_hint(reason->kind));
    } else if (result.suite && result.counts.position_count < result.suite->requested_line_count) {
        print_suite_shortfall(*result.suite, result.counts.position_count);
    }
}

void print_export_summary(const ExportBookResult& result, const std::filesystem::path& target) {
    const formats::ExportCounts& counts = result.counts;
    if (result.suite)
        return fmt::print("{}: {}\n", target.string(), format_count(counts.position_count, "line"));
    std::string suffix;
    if (result.format->omits_unreachable_moves) {
        suffix = fmt::format("; {} omitted", format_count(counts.unreachable_move_count, "unreachable move"));
    } else if (counts.unreachable_move_count > 0) {
        suffix = fmt::format("; {} of them are unreachable and have no FEN",
                             format_integer(counts.unreachable_move_count));
    }
    fmt::print("{}{}\n", format_book_size(target, counts.move_count, counts.position_count), suffix);
    for (std::size_t index = 0; index < counts.omissions.size(); ++index) {
        if (counts.omissions[index] == 0) continue;
        fmt::print("  {} left out: {}\n", format_count(counts.omissions[index], "move"),
                   describe_omission(static_cast<formats::OmissionReason>(index), result.min_rating));
    }
    if (counts.truncated_transposition_count > 0) {
        fmt::print("  {} cut short by the size limit; the file continues only after another move order\n",
                   format_count(counts.truncated_transposition_count, "transposing line"));
    }
}

}  // namespace bookctl
