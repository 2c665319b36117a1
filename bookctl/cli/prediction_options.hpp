#pragma once

// The arguments and output that the commands with a move-prediction network share.

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "formats/import/import.hpp"
#include "operations/suggest_moves.hpp"

namespace bookctl {

/// Declares `--elo` and `--opponent-elo`.
void declare_player_elos(OptionRegistry& registry, prediction::PlayerElos& elos);

/// The games that `train` and `vectors` read.
class TrainingInputArguments {
public:
    /// Declares `FILE`, the filters and the options of the reader.
    void declare(OptionRegistry& registry, formats::InputList& inputs, formats::ImportOptions& reading);
    /// Applies the parsed options, and reports on `progress_bar`.
    void prepare(formats::InputList& inputs, formats::ImportOptions& reading, ProgressBar& progress_bar);
    void print_warnings(const formats::GameCounts& games) const;

private:
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
};

void print_suggestions(const Suggestions& suggestions);

}  // namespace bookctl
