#include "platform/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <array>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <thread>
#include <utility>

namespace platform {

/// Boost.Process's pipes lack O_CLOEXEC, so every later child would inherit them and keep them open.
class Pipe {
public:
    Pipe() {
        if (::pipe2(descriptors_.data(), O_CLOEXEC) != 0)
            throw std::system_error(errno, std::generic_category());
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        close_write_end();
        ::close(read_end());
    }

    [[nodiscard]] int read_end() const noexcept { return descriptors_[0]; }
    [[nodiscard]] int write_end() const noexcept { return descriptors_[1]; }
    void close_write_end() noexcept {
        if (write_end() >= 0) ::close(std::exchange(descriptors_[1], -1));
    }

private:
    std::array<int, 2> descriptors_{};
};

namespace {

namespace bp = boost::process;
using namespace std::chrono_literals;

/// The child can exit while its descendants keep its output pipe open, so its status is polled.
constexpr Milliseconds kLivenessPollInterval = 100ms;
/// The output rate limit. Each write to the child resets the count.
constexpr std::size_t kMaxBytesPerWindow = 64 << 20;
constexpr std::chrono::seconds kRateWindow = 10s;
/// Added to the length of each line, so that many short lines also exceed the rate limit.
constexpr std::size_t kLineOverhead = 64;

/// Serializes wordexp and Boost.Process's creation of its error pipe, neither of which is thread-safe.
std::mutex& get_launch_mutex() {
    static std::mutex mutex;
    return mutex;
}

/// Sets the process group and standard streams of a new child, and resets its signal mask and SIGPIPE.
struct ChildSetup : bp::extend::handler {
    pid_t group = 0;  ///< 0 creates a new process group.
    int input = -1;
    int output = -1;

    template <class Executor>
    void on_exec_setup(Executor& /*executor*/) const {
        ::setpgid(0, group);
        ::dup2(input, STDIN_FILENO);
        ::dup2(output, STDOUT_FILENO);
        sigset_t empty_mask;
        sigemptyset(&empty_mask);
        ::sigprocmask(SIG_SETMASK, &empty_mask, nullptr);
        ::signal(SIGPIPE, SIG_DFL);
    }
    /// Boost does not reap a child whose exec failed.
    template <class Executor>
    void on_error(Executor& executor, const std::error_code& /*error*/) const {
        if (executor.pid > 0) ::waitpid(executor.pid, nullptr, 0);
    }
};

bp::child launch_child(const std::vector<std::string>& arguments, const ChildSetup& setup) {
    std::error_code error;  // Without it, Boost throws before it calls `on_error`.
    bp::child child(bp::exe = arguments.front(),
                    bp::args = std::vector(arguments.begin() + 1, arguments.end()), setup, error);
    if (error) throw std::system_error(error);
    return child;
}

std::vector<std::string> split_command_line(const std::string& command) {
    const std::lock_guard lock(get_launch_mutex());
    wordexp_t expansion{};
    if (::wordexp(command.c_str(), &expansion, WRDE_NOCMD) != 0)
        throw ProcessError(command, "is not a simple command; put pipelines and redirections in a script");
    const std::unique_ptr<wordexp_t, decltype(&::wordfree)> owner(&expansion, ::wordfree);
    return {expansion.we_wordv, expansion.we_wordv + expansion.we_wordc};
}

}  // namespace

ProcessError::ProcessError(std::string_view command, std::string_view reason)
    : std::runtime_error(fmt::format("`{}` {}", command, reason)) {}

std::vector<std::string> resolve_command(const std::string& command) {
    std::error_code ignored;
    std::vector<std::string> arguments = std::filesystem::is_regular_file(command, ignored)
                                             ? std::vector{command}
                                             : split_command_line(command);
    if (arguments.empty() || arguments.front().empty()) throw ProcessError(command, "has no program name");
    std::string& program = arguments.front();
    if (!program.contains('/')) {
        std::vector<boost::filesystem::path> directories = boost::this_process::path();
        directories.emplace_back("/usr/games");  // Debian's chess engines; not in root's PATH.
        program = bp::search_path(program, directories).string();
        if (program.empty())
            throw ProcessError(command, "is not on the PATH; give its path, such as ./engine");
    }
    program = std::filesystem::absolute(program);
    if (::access(program.c_str(), X_OK) != 0)
        throw ProcessError(command, "cannot be started: " + std::generic_category().message(errno));
    return arguments;
}

/// The child, its descendants and a watchdog process. The watchdog reads from a pipe whose write end only
/// this process holds, and kills the group when that closes. No child therefore outlives this process.
class Process::ProcessGroup {
public:
    explicit ProcessGroup(const std::vector<std::string>& arguments) {
        ::fcntl(input.write_end(), F_SETFL, O_NONBLOCK);
        ChildSetup setup;
        setup.input = watchdog_pipe_.read_end();
        setup.output = STDERR_FILENO;
        watchdog_ = launch_child({"/bin/sh", "-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"}, setup);
        setup.group = watchdog_.id();
        setup.input = input.read_end();
        setup.output = output.write_end();
        try {
            child_ = launch_child(arguments, setup);
        } catch (...) {
            kill();
            throw;
        }
        output.close_write_end();
    }
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;
    ~ProcessGroup() { kill(); }

    bool is_running() noexcept {
        std::error_code ignored;
        return child_.running(ignored);
    }

    void kill() noexcept {
        // The group ID cannot be reused until the watchdog is reaped.
        if (std::exchange(killed_, true)) return;
        ::kill(-watchdog_.id(), SIGKILL);
        std::error_code ignored;
        if (is_running()) ::kill(child_.id(), SIGKILL);  // It may have left the group.
        child_.wait(ignored);
        watchdog_.wait(ignored);
    }

    /// Call after the child's output has closed. Waits up to one second for the child to exit.
    std::string describe_exit_status() {
        const Deadline deadline = SteadyClock::now() + 1s;
        while (is_running()) {
            if (SteadyClock::now() >= deadline) return "closed its output";
            std::this_thread::sleep_for(1ms);
        }
        const int status = child_.native_exit_code();
        return WIFSIGNALED(status) ? fmt::format("crashed ({})", ::strsignal(WTERMSIG(status)))
                                   : fmt::format("exited with status {}", WEXITSTATUS(status));
    }

    /// The read end stays open in this process too, so that a write never raises SIGPIPE.
    Pipe input;
    Pipe output;

private:
    Pipe watchdog_pipe_;
    bp::child watchdog_;
    bp::child child_;
    bool killed_ = false;
};

Process::Process(const std::string& command) : command_(command), output_(-1) {
    const std::vector<std::string> arguments = resolve_command(command);
    try {
        const std::lock_guard lock(get_launch_mutex());
        group_ = std::make_unique<ProcessGroup>(arguments);
    } catch (const std::system_error& error) {
        throw ProcessError(command, "cannot be started: " + error.code().message());
    }
    output_ = LineReader(group_->output.read_end());
}

Process::~Process() = default;

void Process::write(std::string_view text, Deadline deadline) {
    rate_window_bytes_ = 0;
    if (!write_text(group_->input.write_end(), text, deadline) && group_->is_running())
        kill_and_throw("has stopped reading its input");
}

std::optional<std::string_view> Process::next_line() {
    const std::optional<std::string_view> line = output_.next_line();
    if (line) {
        enforce_output_limits(line->size());
    } else if (output_.is_closed()) {
        kill_and_throw(group_->describe_exit_status());
    }
    return line;
}

void Process::enforce_output_limits(std::size_t line_length) {
    if (line_length >= LineReader::kMaxLineLength)
        kill_and_throw(
            fmt::format("exceeded the output limit of {} bytes per line", LineReader::kMaxLineLength));
    if (const Deadline now = SteadyClock::now(); now >= rate_window_end_) {
        rate_window_end_ = now + kRateWindow;
        rate_window_bytes_ = 0;
    }
    rate_window_bytes_ += line_length + kLineOverhead;
    if (rate_window_bytes_ > kMaxBytesPerWindow)
        kill_and_throw(fmt::format("exceeded the output limit of {} bytes in {} s", kMaxBytesPerWindow,
                                   kRateWindow.count()));
}

void Process::wait_for_output(Deadline deadline, LineReader* other) {
    const Deadline now = SteadyClock::now();
    if (now >= next_liveness_check_) {
        next_liveness_check_ = now + kLivenessPollInterval;
        if (!group_->is_running()) group_->kill();
    }
    output_.wait_for_input(std::min(deadline, next_liveness_check_), other);
}

std::optional<std::string_view> Process::read_line(Deadline deadline) {
    while (SteadyClock::now() < deadline) {
        if (const std::optional<std::string_view> line = next_line()) return line;
        wait_for_output(deadline);
    }
    return std::nullopt;
}

void Process::shut_down(Deadline deadline) noexcept {
    group_->input.close_write_end();
    try {
        while (read_line(deadline)) {
        }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the child's exit is expected
    }
    group_->kill();
}

void Process::kill_and_throw(std::string_view reason) {
    group_->kill();
    throw ProcessError(command_, reason);
}

}  // namespace platform
