#pragma once

// Counts this process's commits to book files, so that a program that fails can tell whether it has changed a
// book. The functions are thread-safe and async-signal-safe.

#include <cstdint>

namespace book {

struct CommitCounts {
    std::uint64_t total = 0;
    std::uint64_t edits = 0;  ///< Excludes the commits that only cached engine evaluations.
};

CommitCounts get_commit_counts() noexcept;

/// Called by `Transaction`.
void count_commit(bool is_edit) noexcept;

}  // namespace book
