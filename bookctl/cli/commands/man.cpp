#include <fmt/format.h>

#include <utility>

#include "cli/commands/registry.hpp"

namespace bookctl {
namespace {

/// Escapes `text` for roff. The result is also safe at the start of a line.
std::string escape_roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : std::string(1, c);
    return escaped;
}

void print_command_section(const Subcommand& subcommand) {
    const std::vector<Parameter> parameters = get_parameters(*subcommand.command);
    std::string usage = subcommand.name;
    for (const Parameter& parameter : parameters) {
        const std::string synopsis = parameter.name + (parameter.is_variadic ? "..." : "");
        if (!parameter.is_option()) usage += parameter.is_required ? " " + synopsis : " [" + synopsis + "]";
    }
    fmt::print(".SS {}\n{}.\n", escape_roff(usage), escape_roff(subcommand.summary));
    for (const Parameter& parameter : parameters) {
        fmt::print(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escape_roff(parameter.name),
                   escape_roff(parameter.value_name), escape_roff(parameter.help));
    }
    fmt::print(".PP\nExample:\n.EX\nbookctl {}\n.EE\n", escape_roff(subcommand.example));
}

class ManCommand final : public Command {
public:
    explicit ManCommand(const Application& application) : application_(&application) {}

    void declare(OptionRegistry& /*registry*/) override {}

    ExitCode run(const std::string& /*command_line*/) override {
        fmt::print(
            ".TH BOOKCTL 1 \"\" \"bookctl {}\"\n.SH NAME\nbookctl \\- chess opening books\n"
            ".SH SYNOPSIS\n.B bookctl\n.I COMMAND ARGUMENT\\fR...\n.SH DESCRIPTION\n{}\n",
            BOOKCTL_VERSION, kDescription);
        std::string_view group;
        for (const Subcommand& subcommand : application_->make_subcommands()) {
            if (std::exchange(group, subcommand.group) != subcommand.group)
                fmt::print(".SH {}\n", escape_roff(fmt::format("COMMANDS: {}", group)));
            print_command_section(subcommand);
        }
        fmt::print(
            ".SH EXIT STATUS\n{}\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nDisables color output.\n"
            ".SH SEE ALSO\nThe manual in share/doc/libbook.\n",
            kExitStatusHelp);
        return ExitCode::success;
    }

private:
    const Application* application_;
};

}  // namespace

Subcommand make_man_subcommand(const Application& application) {
    return {"man", "Print the manual page", "man | man -l -", std::make_unique<ManCommand>(application)};
}

}  // namespace bookctl
