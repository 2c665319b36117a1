#pragma once

// Selects the I/O calls of a process that fail. Configured by environment variables:
//   FAULT_TRACE=FILE  writes one line per call to FILE: the operation and its paths, separated by tabs
//   FAULT=kill:N      kills the process at call N, counted from 1; a write is half completed first
//   FAULT=fail:N      call N fails, and later calls succeed
//   FAULT=full:N      from call N on, writes and file creation fail; a write at N is half completed first

#include <cstdint>
#include <functional>
#include <string>

namespace faults {

enum class FaultAction : std::uint8_t { proceed, fail, full };

/// Counts and traces an I/O call, and returns how it must behave. Call it before the real function.
/// `partial_write`, if set, writes half of the data to simulate a torn write.
FaultAction select_fault_action(std::string_view operation, const std::string& files,
                                const std::function<void()>& partial_write = {});

/// Disables fault injection on this thread while in scope, so that nested libc calls are not counted twice.
class ReentrancyGuard {
public:
    ReentrancyGuard() noexcept;
    ReentrancyGuard(const ReentrancyGuard&) = delete;
    ReentrancyGuard& operator=(const ReentrancyGuard&) = delete;
    ~ReentrancyGuard();

    static bool is_active() noexcept;
};

}  // namespace faults
