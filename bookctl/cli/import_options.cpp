#include "cli/import_options.hpp"

#include "cli/arguments.hpp"

namespace bookctl {

void declare_parsing_options(OptionRegistry& registry, formats::ImportOptions& options,
                             DiagnosticPrinter& diagnostics) {
    registry.add_number_option("--plies", options.plies, 1, book::ImportedGame::kMaxPlies,
                               "Maximum plies to import from each game (40)");
    registry.add_flag("--store-games", options.store_games,
                      "From now on, keep whole games for `games` and for filters in queries");
    declare_game_selection(registry, options, diagnostics);
}

void declare_game_selection(OptionRegistry& registry, formats::ImportOptions& options,
                            DiagnosticPrinter& diagnostics) {
    registry.add_flag("--strict", options.strict, "Fail instead of skipping a game");
    registry.add_flag("--all-faults", diagnostics.print_all, "List every skipped game");
    declare_filter(registry, options.filter);
}

void declare_aggregation_options(OptionRegistry& registry, formats::ImportOptions& options) {
    declare_memory_limit(registry, options.memory);
    declare_keep_duplicates(registry, options);
}

void declare_keep_duplicates(OptionRegistry& registry, formats::ImportOptions& options) {
    registry.add_flag("--keep-duplicates", options.keep_duplicates, "Count a game each time it occurs");
}

void declare_prune_below(OptionRegistry& registry, std::uint64_t& prune_below) {
    registry.add_number_option("--prune-below", prune_below, 1, INT64_MAX,
                               "Do not write the moves that have fewer than N games");
}

void declare_import_threads(OptionRegistry& registry, formats::ImportOptions& options) {
    registry.add_number_option("--threads", options.threads, 1, 4096,
                               "Maximum number of threads (all cores)");
}

}  // namespace bookctl
