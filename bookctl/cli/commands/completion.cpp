#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands/registry.hpp"

namespace bookctl {
namespace {

/// If the function returns no completion, bash completes file names.
constexpr std::string_view kBashFunction = R"(_bookctl() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$typed in
    1:*) words='{}' ;;
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$typed"))
}}
complete -o default -F _bookctl bookctl
)";

class CompletionCommand final : public Command {
public:
    explicit CompletionCommand(const Application& application) : application_(&application) {}

    void declare(OptionRegistry& /*registry*/) override {}

    ExitCode run(const std::string& /*command_line*/) override {
        std::string names = "--help --version";
        std::string cases;
        for (const Subcommand& subcommand : application_->make_subcommands()) {
            names += " " + subcommand.name;
            std::string options = "--help";
            for (const Parameter& parameter : get_parameters(*subcommand.command)) {
                if (parameter.is_option()) options += " " + parameter.name;
                if (parameter.choices.empty()) continue;
                cases += fmt::format("    *:{}:{}:*) words='{}' ;;\n", subcommand.name, parameter.name,
                                     fmt::join(parameter.choices, " "));
            }
            cases += fmt::format("    *:{}:*:-*) words='{}' ;;\n", subcommand.name, options);
        }
        fmt::print(kBashFunction, names, cases);
        return ExitCode::success;
    }

private:
    const Application* application_;
};

}  // namespace

Subcommand make_completion_subcommand(const Application& application) {
    return {"completion", "Print the completion script for bash, or for zsh after bashcompinit",
            "completion >> ~/.bash_completion", std::make_unique<CompletionCommand>(application)};
}

}  // namespace bookctl
