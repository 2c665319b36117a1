#pragma once

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <vector>

#include "formats/parallel/tsan_annotations.hpp"

namespace formats {

/// The maximum number of jobs in flight per thread.
inline constexpr std::size_t kJobsPerThread = 3;

/// Runs three stages on each job: `produce` serially until it returns false, `process` in parallel, and
/// `consume` serially in the order of production. Jobs are reused, so their buffers are allocated once. The
/// first exception cancels the pipeline and is rethrown.
template <class Job, class Produce, class Process, class Consume>
void run_pipeline(Produce produce, Process process, Consume consume) {
    std::vector<Job> jobs(kJobsPerThread * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
    std::size_t job_count = 0;
    struct {
        char begin, producer, consumer, end;
    } tokens{};
    const auto produce_stage = [&](tbb::flow_control& control) {
        const TsanAcquireGuard run_guard(&tokens.begin, &tokens.end);
        const TsanAcquireGuard stage_guard(&tokens.producer);
        Job* job = &jobs[job_count++ % jobs.size()];  // Unused, because jobs finish in order.
        const TsanAcquireGuard job_guard(job);
        if (!produce(*job)) control.stop();
        return job;
    };
    const auto process_stage = [&](Job* job) {
        const TsanAcquireGuard run_guard(&tokens.begin, &tokens.end);
        const TsanAcquireGuard job_guard(job);
        process(*job);
        return job;
    };
    const auto consume_stage = [&](Job* job) {
        const TsanAcquireGuard run_guard(&tokens.begin, &tokens.end);
        const TsanAcquireGuard stage_guard(&tokens.consumer);
        const TsanAcquireGuard job_guard(job);
        consume(*job);
    };
    const auto stages = tbb::make_filter<void, Job*>(tbb::filter_mode::serial_in_order, produce_stage) &
                        tbb::make_filter<Job*, Job*>(tbb::filter_mode::parallel, process_stage) &
                        tbb::make_filter<Job*, void>(tbb::filter_mode::serial_in_order, consume_stage);
    const TsanReleaseGuard pipeline_guard(&tokens.begin, &tokens.end);
    tbb::parallel_pipeline(jobs.size(), stages);
}

/// Calls `compute(index, result)` in parallel for each index below `count`, then `consume(index, result)`
/// serially in index order. `compute` must overwrite `result`, which is reused.
template <class Result, class Compute, class Consume>
void run_indexed_pipeline(std::size_t count, Compute compute, Consume consume) {
    struct Job {
        std::size_t index = 0;
        Result result;
    };
    std::size_t next_index = 0;
    run_pipeline<Job>([&](Job& job) { return (job.index = next_index++) < count; },
                      [&](Job& job) { compute(job.index, job.result); },
                      [&](Job& job) { consume(job.index, job.result); });
}

}  // namespace formats
