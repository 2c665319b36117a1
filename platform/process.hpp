#pragma once

// A child process with line-oriented standard input and output.

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "platform/line_pipe.hpp"

namespace platform {

/// A child process cannot be started, has exited, or has exceeded an I/O limit.
class ProcessError : public std::runtime_error {
public:
    /// The message is `command` in backticks, followed by `reason`, a predicate such as "closed its output".
    ProcessError(std::string_view command, std::string_view reason);
};

/// Returns the arguments of `command`, the first of which is the absolute path of the program. `command` is
/// either the path of a file or a command line, which is split by the shell's rules without running a shell.
/// A program name without a slash is searched for in PATH and /usr/games. Throws `ProcessError`.
std::vector<std::string> resolve_command(const std::string& command);

/// The child and its descendants are killed when this object is destroyed or this process ends, even by
/// SIGKILL. They do not receive the terminal's SIGINT, and they inherit stderr. Any thread may create or use
/// a `Process`, one thread at a time. Member functions throw `ProcessError`, after killing the child.
class Process {
public:
    /// `command` is as for `resolve_command`.
    explicit Process(const std::string& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Writes `text` to the child's input. Throws if it is incomplete at `deadline`. If the child has exited,
    /// the read functions report that after its remaining output.
    void write(std::string_view text, Deadline deadline);

    /// Returns the next buffered line, which is valid until the next wait. Throws if the child has exited and
    /// all its output has been read, or if the output exceeds the line length limit or the rate limit.
    std::optional<std::string_view> next_line();
    /// Blocks until the child or `other` has more output, until `deadline`, or for at most 100 ms.
    void wait_for_output(Deadline deadline, LineReader* other = nullptr);
    /// Waits for the next line. Returns nullopt after `deadline`, even if lines are buffered.
    std::optional<std::string_view> read_line(Deadline deadline);

    /// Closes the child's input and discards its output until it exits. Kills it at `deadline`.
    void shut_down(Deadline deadline) noexcept;

    /// Kills the child and throws a `ProcessError` with `reason`.
    [[noreturn]] void kill_and_throw(std::string_view reason);

private:
    class ProcessGroup;

    void enforce_output_limits(std::size_t line_length);

    std::string command_;
    std::unique_ptr<ProcessGroup> group_;
    LineReader output_;
    Deadline next_liveness_check_{};
    Deadline rate_window_end_{};
    std::size_t rate_window_bytes_ = 0;
};

}  // namespace platform
