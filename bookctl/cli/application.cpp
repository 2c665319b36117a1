#include "cli/application.hpp"

#include "cli/commands/registry.hpp"
#include "cli/error_report.hpp"

namespace bookctl {

ExitCode Application::run(const std::vector<std::string>& arguments) const {
    return run_and_report_errors([&] { return parse_and_run(make_subcommands(), arguments); });
}

std::vector<Subcommand> Application::make_subcommands() const {
    std::vector<Subcommand> subcommands;
    const auto add_group = [&](std::string_view group, auto... members) {
        ((subcommands.emplace_back(std::move(members)).group = group), ...);
    };
    add_group("Build and export", make_import_subcommand(), make_export_subcommand(), make_merge_subcommand(),
              make_names_subcommand());
    add_group("Inspect", make_show_subcommand(), make_games_subcommand(), make_tree_subcommand(),
              make_pick_subcommand(), make_info_subcommand(), make_diff_subcommand(),
              make_novelty_subcommand(), make_coverage_subcommand(), make_log_subcommand());
    add_group("Edit", make_add_subcommand(), make_set_subcommand(), make_remove_subcommand(),
              make_prune_subcommand(), make_config_subcommand(), make_undo_subcommand(),
              make_redo_subcommand());
    add_group("Learn", make_learn_subcommand(), make_forget_subcommand());
    add_group("Run an engine", make_check_subcommand(), make_expand_subcommand(), make_optimize_subcommand(),
              make_autoplay_subcommand(), make_uci_subcommand());
    add_group("Predict moves", make_train_subcommand(), make_suggest_subcommand(), make_vectors_subcommand());
    add_group("Work interactively", make_shell_subcommand(*this), make_serve_subcommand(*run_server_));
    add_group("Maintain and install", make_backup_subcommand(), make_verify_subcommand(),
              make_man_subcommand(*this), make_completion_subcommand(*this));
    add_group("Internal steps of bookctl-cluster", make_options_subcommand(*this), make_split_subcommand(),
              make_gather_subcommand(), make_reduce_subcommand(), make_concatenate_subcommand(),
              make_search_subcommand(), make_scores_subcommand());
    return subcommands;
}

}  // namespace bookctl
