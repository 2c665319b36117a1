#include "formats/parallel/thread_limit.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

namespace formats {

void run_with_thread_limit(int thread_count, const std::function<void()>& action) {
    if (thread_count == 0 || thread_count >= tbb::info::default_concurrency()) return action();
    tbb::task_arena(thread_count).execute(action);
}

}  // namespace formats
