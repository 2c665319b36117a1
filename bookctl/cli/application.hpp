#pragma once

#include "cli/command.hpp"
#include "operations/serve_options.hpp"

namespace bookctl {

inline constexpr std::string_view kDescription = "bookctl builds, edits and exports chess opening books.";
inline constexpr std::string_view kExitStatusHelp =
    "0 success, 1 negative result, 2 usage error, 3 failure, 4 failure after a change.";

/// The command-line interface. The web server is injected, so that neither component links the other.
class Application {
public:
    explicit Application(ServerFunction& run_server) : run_server_(&run_server) {}

    /// Runs the subcommand that `arguments` select, and prints any error. `arguments` exclude the program
    /// name.
    [[nodiscard]] ExitCode run(const std::vector<std::string>& arguments) const;

    /// Returns a new instance of each subcommand, in the order of `bookctl --help`. They refer to this
    /// object.
    [[nodiscard]] std::vector<Subcommand> make_subcommands() const;

private:
    ServerFunction* run_server_;
};

}  // namespace bookctl
