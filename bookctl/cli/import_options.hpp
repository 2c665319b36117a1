#pragma once

// The arguments that the commands with `import`'s reader share.

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "formats/import/import.hpp"

namespace bookctl {

/// Declares `--plies`, `--store-games` and the options of `declare_game_selection`.
void declare_parsing_options(OptionRegistry& registry, formats::ImportOptions& options,
                             DiagnosticPrinter& diagnostics);
/// Declares `--strict`, `--all-faults` and the game filters.
void declare_game_selection(OptionRegistry& registry, formats::ImportOptions& options,
                            DiagnosticPrinter& diagnostics);
void declare_keep_duplicates(OptionRegistry& registry, formats::ImportOptions& options);
/// Declares `--memory` and `--keep-duplicates`.
void declare_aggregation_options(OptionRegistry& registry, formats::ImportOptions& options);
void declare_prune_below(OptionRegistry& registry, std::uint64_t& prune_below);
void declare_import_threads(OptionRegistry& registry, formats::ImportOptions& options);

}  // namespace bookctl
