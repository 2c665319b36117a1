#pragma once

#include <fstream>
#include <sstream>
#include <thread>

#include "support/sandbox.hpp"

namespace test {

/// Returns the command that runs fake_engine.sh in `sandbox`.
inline std::string make_fake_engine_command(const Sandbox& sandbox, const std::string& fault = "none") {
    return "env -C " + shell_quote(sandbox / "") + " " +
           shell_quote(get_source_path("tests/bookctl/engine/fake_engine.sh")) + " " + fault;
}

/// Polls `condition` for at least 20 seconds. Returns whether it became true.
template <class Condition>
bool wait_until(Condition condition) {
    for (int attempt = 0; attempt < 4000 && !condition(); ++attempt)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return condition();
}

/// Returns whether all processes of the fake engines in `sandbox` exit before the timeout.
inline bool wait_for_engines_to_exit(const Sandbox& sandbox) {
    return wait_until([&] {
        std::istringstream pids(sandbox.read("pids"));
        for (std::string pid; pids >> pid;) {
            std::string status;
            std::getline(std::ifstream("/proc/" + pid + "/stat"), status);
            if (!status.empty() && !status.contains(") Z ")) return false;
        }
        return true;
    });
}

}  // namespace test
