#pragma once

#include <functional>

namespace formats {

/// Calls `action`, whose pipelines then use at most `thread_count` threads, or all cores if it is 0.
void run_with_thread_limit(int thread_count, const std::function<void()>& action);

}  // namespace formats
