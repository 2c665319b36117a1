#pragma once

// The export arguments of `export` and `import --export`.

#include "cli/arguments.hpp"
#include "operations/export_validation.hpp"

namespace bookctl {

/// Declares the selection options, `--weights`, `--min-games` and `--force`.
void declare_export_options(OptionRegistry& registry, ExportBookOptions& options);

/// Returns the message of an `ExportOptionError` in terms of the command-line options.
std::string format_export_option_error(ExportOptionError::Kind kind);

}  // namespace bookctl
