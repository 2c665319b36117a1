#include "cli/removal_report.hpp"

#include "cli/output.hpp"

namespace bookctl {

void print_removal_summary(const RemovalResult& result, bool dry_run) {
    fmt::print("{}; {} left{}\n", result.summary, format_count(result.remaining_move_count, "move"),
               format_dry_run_suffix(dry_run));
}

Json to_json(const RemovalResult& result, bool dry_run) {
    return {{"removed_moves", result.removed_move_count},
            {"removed_positions", result.removed_position_count},
            {"moves", result.remaining_move_count},
            {"positions", result.remaining_position_count},
            {"dry_run", dry_run}};
}

}  // namespace bookctl
