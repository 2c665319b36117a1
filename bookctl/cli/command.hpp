#pragma once

// The interface between a subcommand and the argument parser. CLI11 is included only by command.cpp, because
// it is slow to compile.

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): declared by CLI11
class App;
}

namespace bookctl {

/// A command returns `failure`, which `run_and_report_errors` changes to `partial_failure` after a commit.
enum class ExitCode : std::uint8_t { success, no_result, usage, failure, partial_failure };

/// Describes a declared argument, for the manual page and completion.
struct Parameter {
    std::string name;        ///< `BOOK`, `--plies`
    std::string value_name;  ///< Empty for a flag or a positional argument.
    std::string help;
    bool is_required = false;
    bool is_variadic = false;
    std::span<const std::string_view> choices{};  ///< Empty unless it is a choice option.

    [[nodiscard]] bool is_option() const noexcept { return name.starts_with('-'); }
};

/// Binds command-line arguments to variables, which must outlive the parsing. A variable keeps its value if
/// its argument is absent. If an option is repeated, the last value applies unless it is repeatable.
class OptionRegistry {
public:
    /// Receives an option's value. If it throws `book::Error`, the option's name is prepended to the message.
    using Setter = std::function<void(const std::string&)>;

    explicit OptionRegistry(CLI::App& app) : app_(&app) {}

    /// Adds a required positional argument.
    void add_path_argument(const std::string& name, std::filesystem::path& path, const std::string& help);
    /// Assigns the remaining positional arguments to `values`. `min_count` is 0 or 1.
    template <class Container>
    void add_remaining_arguments(const std::string& name, Container& values, const std::string& help,
                                 int min_count) {
        add_variadic_argument(name, help, min_count, [&values](const std::vector<std::string>& arguments) {
            values.assign(arguments.begin(), arguments.end());
        });
    }

    void add_flag(const std::string& name, bool& value, const std::string& help);
    void add_option(const std::string& name, const std::string& value_name, const std::string& help,
                    Setter setter);
    /// Calls `setter` for each occurrence.
    void add_repeatable_option(const std::string& name, const std::string& value_name,
                               const std::string& help, Setter setter);
    /// `Text` is a string or a path, or an optional one.
    template <class Text>
    void add_text_option(const std::string& name, const std::string& value_name, const std::string& help,
                         Text& text) {
        add_option(name, value_name, help, [&text](const std::string& value) { text = value; });
    }
    /// `Number` is an integer, or an optional one, that can hold the range from `min` to `max`.
    template <class Number>
    void add_number_option(const std::string& name, Number& value, std::int64_t min, std::int64_t max,
                           const std::string& help) {
        add_option(name, "N", help, [&value, min, max](const std::string& text) {
            value = static_cast<ValueType<Number>>(parse_number(text, min, max));
        });
    }
    /// `Enum` is an enumeration, or an optional one, whose values are the indices of `names`.
    template <class Enum>
    void add_choice_option(const std::string& name, Enum& value, std::span<const std::string_view> names,
                           const std::string& help) {
        add_choice_option(name, names, help,
                          [&value](std::size_t index) { value = static_cast<ValueType<Enum>>(index); });
    }
    /// Passes the index of the value in `names`, which must have static storage duration, to `setter`.
    void add_choice_option(const std::string& name, std::span<const std::string_view> names,
                           const std::string& help, std::function<void(std::size_t)> setter);
    /// Lists `names` in the help and for completion, but leaves the parsing to `setter`.
    void add_name_option(const std::string& name, std::span<const std::string_view> names,
                         const std::string& help, Setter setter);

    /// Allows the declared positional argument `name` to be absent.
    void make_argument_optional(const std::string& name);

    // Both arguments must have been declared.
    /// Makes it a usage error to give both `name` and `excluded_name`.
    void add_exclusion(const std::string& name, const std::string& excluded_name);
    /// Makes it a usage error to give `name` without `required_name`.
    void add_requirement(const std::string& name, const std::string& required_name);

    /// Returns the arguments in the order of declaration.
    [[nodiscard]] std::vector<Parameter> get_parameters() const;

    // These throw a usage error for invalid `text`.
    /// Parses a decimal integer from `min` to `max`, inclusive.
    static std::int64_t parse_number(const std::string& text, std::int64_t min, std::int64_t max);
    /// Parses a fraction from 0 to 1, such as `0.02` or `2%`.
    static double parse_fraction(const std::string& text);
    /// Parses a byte count with a mandatory binary unit, such as `128M` or `2G`.
    static std::size_t parse_size(const std::string& text);

    /// Joins `names` with commas.
    static std::string join_names(std::span<const std::string_view> names);

private:
    /// `T` for both `T` and `std::optional<T>`.
    template <class T>
    using ValueType = decltype(std::optional(std::declval<T>()))::value_type;

    void add_variadic_argument(const std::string& name, const std::string& help, int min_count,
                               const std::function<void(const std::vector<std::string>&)>& setter);

    CLI::App* app_;
    std::map<std::string, std::span<const std::string_view>> choices_by_option_;
};

/// Declares its options, calls an operation and renders the result. An instance runs at most once.
class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    virtual void declare(OptionRegistry& registry) = 0;
    /// `command_line` is the text for the book's log. Throws `book::Error`.
    virtual ExitCode run(const std::string& command_line) = 0;
};

struct Subcommand {
    std::string name;
    std::string summary;
    std::string example;  ///< The arguments after `bookctl`.
    std::unique_ptr<Command> command;
    std::string_view group{};  ///< The heading in `bookctl --help`, set by `Application::make_subcommands`.
};

/// Returns the arguments that `command` declares, without `--help`.
std::vector<Parameter> get_parameters(Command& command);

/// Parses `arguments`, which exclude the program name, and runs the subcommand that they select. Throws
/// `book::Error`.
ExitCode parse_and_run(std::span<const Subcommand> subcommands, std::vector<std::string> arguments);

/// Throws the `book::Error` that results in exit status 2.
[[noreturn]] void throw_usage_error(const std::string& message);

}  // namespace bookctl
