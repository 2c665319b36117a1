#include "injector.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace faults {
namespace {

thread_local int guard_depth = 0;

struct FaultConfig {
    FaultConfig() {
        if (const char* fault = std::getenv("FAULT")) {
            kind = std::string(fault).substr(0, 4);
            call_number = std::stol(fault + 5);
        }
        if (const char* file = std::getenv("FAULT_TRACE")) trace = std::fopen(file, "we");
        ::unsetenv("LD_PRELOAD");  // Child processes (engines) run without the injector.
    }

    std::string kind;
    long call_number = 0;
    std::FILE* trace = nullptr;
    std::atomic<long> call_count = 0;
};

FaultConfig config;

}  // namespace

ReentrancyGuard::ReentrancyGuard() noexcept {
    ++guard_depth;
}

ReentrancyGuard::~ReentrancyGuard() {
    --guard_depth;
}

bool ReentrancyGuard::is_active() noexcept {
    return guard_depth > 0;
}

FaultAction select_fault_action(std::string_view operation, const std::string& files,
                                const std::function<void()>& partial_write) {
    const ReentrancyGuard guard;
    const long call_number = ++config.call_count;
    if (config.trace != nullptr) {
        std::fprintf(config.trace, "%s\t%s\n", std::string(operation).c_str(), files.c_str());
        std::fflush(config.trace);
    }
    if (config.kind == "fail")
        return call_number == config.call_number ? FaultAction::fail : FaultAction::proceed;
    if (call_number == config.call_number && partial_write) partial_write();
    if (call_number == config.call_number && config.kind == "kill") std::raise(SIGKILL);
    const bool needs_disk_space = operation == "write" || operation == "create" || operation == "link";
    return config.kind == "full" && call_number >= config.call_number && needs_disk_space
               ? FaultAction::full
               : FaultAction::proceed;
}

}  // namespace faults
