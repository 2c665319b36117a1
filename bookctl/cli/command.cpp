#include "cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cassert>
#include <ranges>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/quote.hpp"
#include "book/error.hpp"
#include "cli/application.hpp"
#include "cli/diagnostic_output.hpp"
#include "cli/suggestion.hpp"
#include "operations/choice_parsing.hpp"
#include "operations/text_format.hpp"

namespace bookctl {
namespace {

/// CLI11 parses an argument such as `[2024]` as a list, and has no setting to prevent it. A final NUL, which
/// no argument contains, hides the closing bracket.
std::string escape_argument(std::string argument) {
    if (argument.starts_with('[') && argument.ends_with(']')) argument += '\0';
    return argument;
}

std::string unescape_argument(std::string argument) {
    if (argument.ends_with('\0')) argument.pop_back();
    return argument;
}

OptionRegistry::Setter prefix_errors(const std::string& option_name, OptionRegistry::Setter setter) {
    return [option_name, setter = std::move(setter)](const std::string& value) {
        try {
            setter(unescape_argument(value));
        } catch (const book::Error& error) {
            throw book::Error(error.code(), option_name + ": " + error.what());
        }
    };
}

/// Applies `validator`, which may normalize `value`, and throws its message as a usage error.
void apply_validator(const CLI::Validator& validator, std::string& value) {
    if (const std::string message = validator(value); !message.empty())
        throw_usage_error(strip_control_characters(message));
}

std::string format_command_line(const std::vector<std::string>& arguments) {
    constexpr std::size_t kMaxLength = 300;
    std::string command_line;
    for (const std::string& argument : arguments) {
        if (command_line.size() > kMaxLength) return command_line + " ...";
        if (!command_line.empty()) command_line += ' ';
        command_line += argument.contains(' ') ? '"' + argument + '"' : argument;
    }
    return command_line;
}

/// Throws a usage error with a suggestion or an example if `parser` has arguments left over.
void reject_extra_arguments(const CLI::App& parser, const std::string& example) {
    const std::vector<std::string> extras = parser.remaining();
    if (extras.empty()) return;
    const auto unknown_option =
        std::ranges::find_if(extras, [](const std::string& argument) { return argument.starts_with('-'); });
    if (unknown_option == extras.end()) {
        throw_usage_error(fmt::format("unexpected argument {}; for example: bookctl {}",
                                      book::quote(unescape_argument(extras.front())), example));
    }
    std::vector<std::string> known_names;
    for (const CLI::Option* option : parser.get_options()) known_names.push_back(option->get_name());
    const std::string name = unknown_option->substr(0, unknown_option->find('='));
    throw_usage_error(fmt::format("{} is not an option; {}`bookctl {} --help` lists them", book::quote(name),
                                  format_suggestion(name, known_names), parser.get_name()));
}

}  // namespace

void throw_usage_error(const std::string& message) {
    throw book::Error(book::ErrorCode::invalid_argument, message);
}

ExitCode parse_and_run(std::span<const Subcommand> subcommands, std::vector<std::string> arguments) {
    if (!arguments.empty() && arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    }
    const std::string name = arguments.empty() ? "" : arguments.front();
    CLI::App app(std::string(kDescription), "bookctl");
    app.set_version_flag("--version", "bookctl " BOOKCTL_VERSION);
    app.footer(fmt::format("Example: bookctl import my.book games.pgn --export my.bin\nExit status: {}",
                           kExitStatusHelp));
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.require_subcommand(1);
    const Subcommand* selected = nullptr;
    // Only the help lists the other subcommands, and adding them would slow down start-up.
    const auto found = std::ranges::find(subcommands, name, &Subcommand::name);
    for (const Subcommand& subcommand : found == subcommands.end() ? subcommands : std::span(found, 1)) {
        CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary)
                               ->group(std::string(subcommand.group))
                               ->footer("Example: bookctl " + subcommand.example);
        if (subcommand.name != name) continue;
        selected = &subcommand;
        OptionRegistry registry(*parser);
        subcommand.command->declare(registry);
    }
    if (arguments.empty()) {
        print_to_stderr("{}", app.help());
        return ExitCode::usage;
    }
    if (selected == nullptr && !name.starts_with('-')) {
        const auto names =
            subcommands | std::views::transform(&Subcommand::name) | std::ranges::to<std::vector>();
        throw_usage_error(fmt::format("{} is not a command; {}`bookctl --help` lists them", book::quote(name),
                                      format_suggestion(name, names)));
    }
    try {
        app.parse(arguments | std::views::reverse | std::views::transform(escape_argument) |
                  std::ranges::to<std::vector>());
    } catch (const CLI::Success& help_or_version) {
        app.exit(help_or_version);
        return ExitCode::success;
    } catch (const CLI::ParseError& error) {
        if (selected != nullptr) reject_extra_arguments(*app.get_subcommand(name), selected->example);
        throw_usage_error(
            fmt::format("{}; see `bookctl {}--help`", error.what(), selected != nullptr ? name + " " : ""));
    }
    if (selected == nullptr) throw_usage_error("the command must be the first argument");
    return selected->command->run(format_command_line(arguments));
}

std::vector<Parameter> get_parameters(Command& command) {
    CLI::App app;
    app.set_help_flag();
    OptionRegistry registry(app);
    command.declare(registry);
    return registry.get_parameters();
}

void OptionRegistry::add_path_argument(const std::string& name, std::filesystem::path& path,
                                       const std::string& help) {
    app_->add_option_function<std::string>(
            name, [&path](const std::string& value) { path = unescape_argument(value); }, help)
        ->type_name("")
        ->required();
}

void OptionRegistry::make_argument_optional(const std::string& name) {
    app_->get_option(name)->required(false);
}

void OptionRegistry::add_variadic_argument(
    const std::string& name, const std::string& help, int min_count,
    const std::function<void(const std::vector<std::string>&)>& setter) {
    assert(min_count == 0 || min_count == 1);
    const auto set_unescaped = [setter](const std::vector<std::string>& values) {
        setter(values | std::views::transform(unescape_argument) | std::ranges::to<std::vector>());
    };
    app_->add_option_function<std::vector<std::string>>(name, set_unescaped, help)
        ->type_name("")
        ->required(min_count > 0);
}

void OptionRegistry::add_flag(const std::string& name, bool& value, const std::string& help) {
    app_->add_flag(name, value, help);
}

void OptionRegistry::add_option(const std::string& name, const std::string& value_name,
                                const std::string& help, Setter setter) {
    app_->add_option_function<std::string>(name, prefix_errors(name, std::move(setter)), help)
        ->type_name(value_name)
        ->take_last();
}

void OptionRegistry::add_repeatable_option(const std::string& name, const std::string& value_name,
                                           const std::string& help, Setter setter) {
    app_->add_option(name, CLI::callback_t{}, help)
        ->type_name(value_name)
        ->take_all()
        ->each(prefix_errors(name, std::move(setter)));
}

void OptionRegistry::add_choice_option(const std::string& name, std::span<const std::string_view> names,
                                       const std::string& help, std::function<void(std::size_t)> setter) {
    add_name_option(name, names, help, [names, setter = std::move(setter)](const std::string& value) {
        setter(parse_choice("the value", value, names));
    });
}

void OptionRegistry::add_name_option(const std::string& name, std::span<const std::string_view> names,
                                     const std::string& help, Setter setter) {
    choices_by_option_[name] = names;
    add_option(name, "NAME", help + ": " + join_names(names), std::move(setter));
}

void OptionRegistry::add_exclusion(const std::string& name, const std::string& excluded_name) {
    app_->get_option(name)->excludes(app_->get_option(excluded_name));
}

void OptionRegistry::add_requirement(const std::string& name, const std::string& required_name) {
    app_->get_option(name)->needs(app_->get_option(required_name));
}

std::vector<Parameter> OptionRegistry::get_parameters() const {
    std::vector<Parameter> parameters;
    for (const CLI::Option* option : app_->get_options()) {
        Parameter parameter{.name = option->get_name(),
                            .value_name = option->get_expected_min() == 0 ? "" : option->get_type_name(),
                            .help = option->get_description(),
                            .is_required = option->get_required(),
                            .is_variadic = option->get_expected_max() > 1};
        if (const auto found = choices_by_option_.find(parameter.name); found != choices_by_option_.end())
            parameter.choices = found->second;
        parameters.push_back(std::move(parameter));
    }
    return parameters;
}

std::int64_t OptionRegistry::parse_number(const std::string& text, std::int64_t min, std::int64_t max) {
    // CLI11 would read `010` as octal, accept hexadecimal and saturate on overflow. So it gets either the
    // normalized decimal number or quoted text, which it rejects.
    const std::optional<std::int64_t> number = book::parse_number<std::int64_t>(text);
    std::string value = number ? std::to_string(*number) : book::quote(text);
    apply_validator(CLI::Range(min, max), value);
    return number.value();
}

double OptionRegistry::parse_fraction(const std::string& text) {
    const bool is_percentage = text.ends_with('%');
    const double scale = is_percentage ? 100 : 1;
    const auto number = book::parse_number(text.substr(0, text.size() - (is_percentage ? 1 : 0)), 0.0, scale);
    if (!number)
        throw_usage_error(book::quote(text) + " is not a probability from 0 to 1, such as 0.02 or 2%");
    return *number / scale;
}

std::size_t OptionRegistry::parse_size(const std::string& text) {
    // CLI11 converts only whole numbers, so it gets the unit alone.
    const std::size_t unit_offset = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto number = book::parse_number<double>(text.substr(0, unit_offset));
    std::string unit_size = "1" + text.substr(unit_offset);
    if (number && !book::is_digit(text.back()) && CLI::AsSizeValue(/*kb_is_1000=*/false)(unit_size).empty()) {
        const double byte_count = *number * book::parse_number<double>(unit_size).value();
        if (byte_count < 0x1p63) return static_cast<std::size_t>(byte_count);
    }
    throw_usage_error(book::quote(text) + " is not a size such as 128M or 1.5G");
}

std::string OptionRegistry::join_names(std::span<const std::string_view> names) {
    return CLI::detail::join(names, ", ");
}

}  // namespace bookctl
