#pragma once

#include "formats/graph/memory_plan.hpp"
#include "formats/parallel/pipeline.hpp"

namespace formats {

/// Like `run_pipeline`, on no more threads than `plan` allows.
template <class Job, class Produce, class Process, class Consume>
void run_bounded_pipeline(const MemoryPlan& plan, Produce produce, Process process, Consume consume) {
    const auto run = [&] { run_pipeline<Job>(produce, process, consume); };
    if (plan.max_thread_count() >= tbb::this_task_arena::max_concurrency()) return run();
    tbb::task_arena(plan.max_thread_count()).execute(run);
}

}  // namespace formats
