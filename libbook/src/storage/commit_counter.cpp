#include "storage/commit_counter.hpp"

#include <atomic>

namespace book {
namespace {

std::atomic<std::uint64_t> total_commit_count = 0;
std::atomic<std::uint64_t> edit_commit_count = 0;

}  // namespace

CommitCounts get_commit_counts() noexcept {
    return {total_commit_count, edit_commit_count};
}

void count_commit(bool is_edit) noexcept {
    ++total_commit_count;
    if (is_edit) ++edit_commit_count;
}

}  // namespace book
