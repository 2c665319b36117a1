#include <ranges>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/chess/notation.hpp"
#include "chess/movetext_lexer.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/error_report.hpp"
#include "cli/line_editor.hpp"
#include "cli/output.hpp"
#include "cli/suggestion.hpp"

namespace bookctl {
namespace {

class ShellCommand final : public Command {
public:
    explicit ShellCommand(const Application& application) : application_(&application) {}

    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        position_.declare(registry);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        game_ = position_.parse_game();
        // Reject a file that is not a book now. A missing one can be created later by `set` or `add`.
        if (std::filesystem::exists(book_paths_.path)) open_layered_book(book_paths_);
        const LineEditor editor([this] { return list_completions(); });
        if (editor.is_interactive()) fmt::print("{}\n", kHelp);
        ExitCode max_exit_code = ExitCode::success;
        while (const std::optional<std::string> line = editor.read_line(format_line(game_) + "> ")) {
            const ExitCode exit_code =
                run_and_report_errors([&] { return execute_line(split_arguments(*line)); });
            if (should_quit_) break;
            if (exit_code > ExitCode::no_result) max_exit_code = std::max(max_exit_code, exit_code);
        }
        return editor.is_interactive() ? ExitCode::success : max_exit_code;
    }

private:
    static constexpr std::string_view kHelp =
        "e4 c5         play moves and show the position\n"
        "back [N]      take moves back\n"
        "start [FEN]   go to the start, or to a FEN\n"
        "e4=7 d4=ban   rate moves here\n"
        "tree, undo …  any command, without BOOK, at this position\n"
        "help, quit";

    ExitCode execute_line(std::vector<std::string> arguments) {
        if (arguments.empty()) return ExitCode::success;
        const std::string name = arguments.front();
        std::string remaining_text;
        for (const std::string& argument : arguments | std::views::drop(1))
            remaining_text += (remaining_text.empty() ? "" : " ") + argument;

        should_quit_ = name == "quit" || name == "exit";
        if (name == "help") fmt::print("{}\n", kHelp);
        if (should_quit_ || name == "help") return ExitCode::success;
        if (std::ranges::any_of(application_->make_subcommands(),
                                [&](const Subcommand& subcommand) { return subcommand.name == name; }))
            return run_subcommand(std::move(arguments));
        if (is_assignment(name)) {
            arguments.insert(arguments.begin(), "set");
            return run_subcommand(std::move(arguments));
        }
        if (name == "back") {
            const auto plies = static_cast<std::size_t>(
                remaining_text.empty() ? 1 : OptionRegistry::parse_number(remaining_text, 1, INT32_MAX));
            game_ = game_.prefix(game_.moves().size() - std::min(plies, game_.moves().size()));
        } else if (name == "start") {
            game_ = book::Game::parse(remaining_text, "");
        } else if (book::read_token(name).kind == book::MovetextToken::Kind::unknown) {
            throw_usage_error(book::quote(name) + " is neither a move nor a command; " +
                              format_suggestion(name, list_completions()) + "help lists them");
        } else {
            game_.play_line(name + " " + remaining_text);
        }
        return std::filesystem::exists(book_paths_.path) ? run_subcommand({"show"}) : ExitCode::success;
    }

    /// Returns true for `e4=7`, but false for the promotion `e8=Q`.
    static bool is_assignment(const std::string& argument) {
        const std::size_t separator_index = argument.rfind('=');
        return separator_index != std::string::npos && separator_index + 1 < argument.size() &&
               (book::is_digit(argument[separator_index + 1]) || argument.size() - separator_index > 3);
    }

    /// Runs a subcommand with the book, its lower layers and the current position, if it accepts them.
    [[nodiscard]] ExitCode run_subcommand(std::vector<std::string> arguments) const {
        const std::string name = arguments.front();
        if (name == "shell" || name == "serve" || name == "uci" || name == "split" || name == "search")
            throw_usage_error(name + " cannot run within the shell");
        const std::vector<Subcommand> subcommands = application_->make_subcommands();
        const std::vector<Parameter> parameters =
            get_parameters(*std::ranges::find(subcommands, name, &Subcommand::name)->command);
        const auto accepts_option = [&](const std::string& option) {
            return std::ranges::contains(parameters, option, &Parameter::name);
        };
        const auto has_option = [&](const std::string& option) {
            return std::ranges::any_of(
                arguments, [&](const std::string& argument) { return argument.starts_with(option); });
        };
        const bool uses_position = name == "add"      ? has_option("--line")
                                   : name == "export" ? has_option("--count")
                                                      : accepts_option("--at");
        const bool uses_current_position = uses_position && !has_option("--at") && !has_option("--fen");

        arguments.insert(arguments.begin() + (name == "merge" && arguments.size() > 1 ? 2 : 1),
                         book_paths_.path.string());
        if (uses_current_position && game_.start().key() != book::Position().key())
            arguments.insert(arguments.end(), {"--fen", game_.start().fen()});
        if (uses_current_position && !game_.moves().empty())
            arguments.insert(arguments.end(), {"--at", game_.to_san()});
        for (const std::filesystem::path& path : book_paths_.lower_layer_paths) {
            if (accepts_option("--under")) arguments.insert(arguments.end(), {"--under", path.string()});
        }
        return application_->run(arguments);
    }

    [[nodiscard]] std::vector<std::string> list_completions() const {
        std::vector<std::string> candidates = {"back", "start", "help", "quit"};
        for (const Subcommand& subcommand : application_->make_subcommands())
            candidates.push_back(subcommand.name);
        for (const book::Move move : game_.position().legal_moves())
            candidates.push_back(to_san(game_.position(), move));
        return candidates;
    }

    const Application* application_;
    BookPaths book_paths_;
    PositionArguments position_;
    book::Game game_;
    bool should_quit_ = false;
};

}  // namespace

Subcommand make_shell_subcommand(const Application& application) {
    return {"shell", "Run commands at a current position, with history and completion", "shell my.book",
            std::make_unique<ShellCommand>(application)};
}

}  // namespace bookctl
