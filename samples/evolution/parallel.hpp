#pragma once

#include <atomic>
#include <future>
#include <vector>

namespace sample {

/// Calls `run_task` with each index below `task_count`, on `thread_count` threads. Rethrows a task's
/// exception.
template <class Function>
void run_in_parallel(int task_count, int thread_count, const Function& run_task) {
    std::atomic<int> next_task = 0;
    std::vector<std::future<void>> workers;
    for (int thread = 0; thread < thread_count && thread < task_count; ++thread) {
        workers.push_back(std::async(std::launch::async, [&] {
            for (int task = next_task++; task < task_count; task = next_task++) run_task(task);
        }));
    }
    for (std::future<void>& worker : workers) worker.get();
}

}  // namespace sample
