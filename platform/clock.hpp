#pragma once

#include <chrono>

namespace platform {

using SteadyClock = std::chrono::steady_clock;
using Deadline = SteadyClock::time_point;
using Milliseconds = std::chrono::milliseconds;

inline constexpr Deadline kNoDeadline = Deadline::max();

}  // namespace platform
