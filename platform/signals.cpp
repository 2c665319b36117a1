#include "platform/signals.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

namespace platform {
namespace {

constexpr std::array kInterruptSignals = {SIGINT, SIGTERM, SIGHUP};
/// Stops the thread of an `InterruptCleanup`. Nothing else sends this signal, and it is ignored by default.
constexpr int kStopSignal = SIGURG;

std::atomic<bool> interrupted = false;
std::atomic<const char*> forced_exit_message = nullptr;
std::atomic<int (*)()> get_forced_exit_status = nullptr;

/// 0 `microseconds` cancels the alarm.
void set_alarm(suseconds_t microseconds) {
    const itimerval timer{.it_interval = {}, .it_value = {.tv_sec = 0, .tv_usec = microseconds}};
    ::setitimer(ITIMER_REAL, &timer, nullptr);
}

void handle_interrupt(int /*signal*/) {
    constexpr suseconds_t kGracePeriod = 700'000;
    if (!interrupted.exchange(true) && forced_exit_message != nullptr) set_alarm(kGracePeriod);
}

void force_exit(int /*signal*/) {
    if (const char* message = forced_exit_message) {
        [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message, std::strlen(message));
    }
    std::_Exit(get_forced_exit_status.load()());
}

}  // namespace

void ignore_interrupt_signals() noexcept {
    for (const int signal : kInterruptSignals) std::signal(signal, SIG_IGN);
}

void ignore_broken_pipes() noexcept {
    std::signal(SIGPIPE, SIG_IGN);
}

struct InterruptFlag::PreviousHandlers {
    std::array<struct sigaction, kInterruptSignals.size()> interrupts{};
    void (*alarm)(int) = nullptr;
};

InterruptFlag::InterruptFlag(const char* exit_message, int (*get_exit_status)())
    : previous_handlers_(std::make_unique<PreviousHandlers>()) {
    previous_handlers_->alarm = std::signal(SIGALRM, force_exit);
    forced_exit_message = exit_message;
    get_forced_exit_status = get_exit_status;
    interrupted = false;
    struct sigaction action{};
    action.sa_handler = handle_interrupt;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (std::size_t i = 0; i < kInterruptSignals.size(); ++i) {
        struct sigaction& previous = previous_handlers_->interrupts[i];
        sigaction(kInterruptSignals[i], nullptr, &previous);
        if (previous.sa_handler != SIG_IGN) sigaction(kInterruptSignals[i], &action, nullptr);
    }
}

InterruptFlag::~InterruptFlag() {
    for (std::size_t i = 0; i < kInterruptSignals.size(); ++i)
        sigaction(kInterruptSignals[i], &previous_handlers_->interrupts[i], nullptr);
    set_alarm(0);
    std::signal(SIGALRM, previous_handlers_->alarm);
}

bool InterruptFlag::is_set() const noexcept {
    return interrupted;
}

struct InterruptCleanup::State {
    sigset_t previous_mask{};
    std::thread signal_thread;
};

InterruptCleanup::InterruptCleanup(std::function<void()> cleanup) : state_(std::make_unique<State>()) {
    sigset_t signals{};
    sigemptyset(&signals);
    sigaddset(&signals, kStopSignal);
    for (const int signal : kInterruptSignals) {
        struct sigaction action{};
        if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, &state_->previous_mask);
    state_->signal_thread = std::thread([signals, cleanup = std::move(cleanup)] {
        int signal = 0;
        if (sigwait(&signals, &signal) != 0 || signal == kStopSignal) return;
        cleanup();
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(signal);
    });
}

InterruptCleanup::~InterruptCleanup() {
    pthread_kill(state_->signal_thread.native_handle(), kStopSignal);
    state_->signal_thread.join();
    pthread_sigmask(SIG_SETMASK, &state_->previous_mask, nullptr);
}

}  // namespace platform
