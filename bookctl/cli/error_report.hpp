#pragma once

#include "cli/command.hpp"

namespace bookctl {

/// Calls `action` and flushes stdout. If either throws, prints the error to stderr, with the command or flag
/// that resolves it where there is one, and returns its exit code: `partial_failure` if `action` has changed
/// a book. A failure of stdout alone does not change the exit code of an edit.
ExitCode run_and_report_errors(const std::function<ExitCode()>& action);

}  // namespace bookctl
