#pragma once

#include "cli/application.hpp"

namespace bookctl {

// `make_X_subcommand` is defined in X.cpp and listed in `Application::make_subcommands`.
Subcommand make_import_subcommand();
Subcommand make_export_subcommand();
Subcommand make_show_subcommand();
Subcommand make_pick_subcommand();
Subcommand make_info_subcommand();
Subcommand make_verify_subcommand();
Subcommand make_backup_subcommand();
Subcommand make_add_subcommand();
Subcommand make_tree_subcommand();
Subcommand make_diff_subcommand();
Subcommand make_novelty_subcommand();
Subcommand make_coverage_subcommand();
Subcommand make_names_subcommand();
Subcommand make_set_subcommand();
Subcommand make_remove_subcommand();
Subcommand make_prune_subcommand();
Subcommand make_merge_subcommand();
Subcommand make_learn_subcommand();
Subcommand make_forget_subcommand();
Subcommand make_config_subcommand();
Subcommand make_log_subcommand();
Subcommand make_undo_subcommand();
Subcommand make_redo_subcommand();  // Defined in undo.cpp.
Subcommand make_check_subcommand();
Subcommand make_expand_subcommand();
Subcommand make_optimize_subcommand();
Subcommand make_autoplay_subcommand();
Subcommand make_train_subcommand();
Subcommand make_suggest_subcommand();
Subcommand make_vectors_subcommand();
Subcommand make_options_subcommand(const Application& application);
Subcommand make_split_subcommand();
Subcommand make_games_subcommand();
Subcommand make_gather_subcommand();
Subcommand make_reduce_subcommand();
Subcommand make_concatenate_subcommand();
Subcommand make_search_subcommand();
Subcommand make_scores_subcommand();
Subcommand make_shell_subcommand(const Application& application);
Subcommand make_serve_subcommand(ServerFunction& run_server);
Subcommand make_uci_subcommand();
Subcommand make_man_subcommand(const Application& application);
Subcommand make_completion_subcommand(const Application& application);

}  // namespace bookctl
