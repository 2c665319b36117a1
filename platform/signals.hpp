#pragma once

// The interrupt signals are SIGINT, SIGTERM and SIGHUP. One that the process ignores, as under nohup, stays
// ignored.

#include <functional>
#include <memory>

namespace platform {

void ignore_interrupt_signals() noexcept;
/// Makes a write to a pipe without a reader fail with an error instead of terminating the process.
void ignore_broken_pipes() noexcept;

/// During its lifetime, an interrupt signal only sets this flag; a second one terminates the process. At most
/// one instance may exist at a time.
class InterruptFlag {
public:
    /// If `exit_message` is not null and this object still exists 0.7 s after the first signal, the process
    /// writes `exit_message` to stderr and exits with the result of `get_exit_status`, which must be
    /// async-signal-safe.
    InterruptFlag(const char* exit_message, int (*get_exit_status)());
    InterruptFlag(const InterruptFlag&) = delete;
    InterruptFlag& operator=(const InterruptFlag&) = delete;
    ~InterruptFlag();

    [[nodiscard]] bool is_set() const noexcept;

private:
    struct PreviousHandlers;

    std::unique_ptr<PreviousHandlers> previous_handlers_;
};

/// During its lifetime, an interrupt signal calls `cleanup` on another thread and then terminates the
/// process. Construct it before starting other threads, which must inherit its signal mask.
class InterruptCleanup {
public:
    explicit InterruptCleanup(std::function<void()> cleanup);
    InterruptCleanup(const InterruptCleanup&) = delete;
    InterruptCleanup& operator=(const InterruptCleanup&) = delete;
    ~InterruptCleanup();

private:
    struct State;

    std::unique_ptr<State> state_;
};

}  // namespace platform
