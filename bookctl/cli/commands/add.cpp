#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "cli/text_options.hpp"
#include "operations/json/add_json.hpp"

namespace bookctl {
namespace {

class AddCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book, new or existing");
        registry.add_remaining_arguments("FILE", options_.inputs,
                                         "Annotated PGN: games, studies, repertoires", 0);
        registry.add_text_option("--line", "MOVES",
                                 "Instead of files: movetext, with any annotations, variations and comments",
                                 options_.movetext);
        position_.declare(registry);
        declare_side(registry, options_.side, "Treat the input as this side's repertoire");
        registry.add_flag("--replace", options_.replace,
                          "Replace the book's annotations, or with --side that repertoire; implies --strict");
        declare_variant(registry, options_.variant, "Only games of this variant");
        declare_text_options(registry, text_options_);
        declare_dry_run(registry, options_.dry_run);
        registry.add_flag("--all-changes", list_all_changes_, "List every change");
        registry.add_flag("--strict", options_.strict, "Fail at an invalid move");
        registry.add_flag("--all-faults", diagnostics_.print_all, "List every invalid move");
        declare_json(registry, json_);
        registry.add_exclusion("--line", "FILE");
        registry.add_requirement("--at", "--line");
        registry.add_requirement("--fen", "--line");
    }

    ExitCode run(const std::string& command_line) override {
        if (options_.inputs.empty() && !options_.movetext)
            throw_usage_error("give either PGN files or --line");
        options_.leading_line = position_.parse_game(options_.variant);
        options_.max_listed_count = list_all_changes_ ? SIZE_MAX : kDefaultListedCount;
        options_.command = command_line;
        options_.on_diagnostic = [this](const formats::Diagnostic& diagnostic) {
            print_diagnostic(diagnostic);
        };
        options_.on_windows_1252 = [](const std::string& file) {
            print_to_stderr(
                "{} is not UTF-8 and was read as Windows-1252; --encoding names another encoding\n",
                strip_control_characters(file));
        };
        options_.inputs.set_text_options(text_options_);
        options_.piece_letters = text_options_.piece_letters;
        const TemporaryFileCleanup cleanup({options_.path});
        const AddAnnotationsResult result = add_annotations(options_);
        diagnostics_.print_omitted_count();
        json_ ? render_json(result) : render_text(result);
        return ExitCode::success;
    }

private:
    static constexpr std::size_t kDefaultListedCount = 10;

    void print_diagnostic(const formats::Diagnostic& diagnostic) {
        using enum formats::ParseErrorCode;
        const bool skips_game =
            diagnostic.code == too_large || diagnostic.code == variant || diagnostic.code == bad_fen;
        diagnostics_.print(diagnostic, skips_game ? "game skipped" : "rest of the variation skipped");
    }

    void render_json(const AddAnnotationsResult& result) const {
        Json json = to_json(result);
        json.update({{"faults", diagnostics_.count()}, {"dry_run", options_.dry_run}});
        print_json(json);
    }

    void render_text(const AddAnnotationsResult& result) const {
        for (const auto& [kind, line, move, before, after] : result.changes) {
            std::string ratings = after ? "  " : "";
            if (kind == AnnotationChange::Kind::rating_change) ratings += format_rating(before) + " → ";
            if (after) ratings += to_string(*after);
            fmt::print("{:11}{}{}{}\n", to_string(kind), to_numbered_san(line.position(), move), ratings,
                       format_line_suffix(line));
        }
        const std::uint64_t change_count =
            result.new_move_count + result.rating_change_count + result.transposition_count;
        print_truncation_notice(change_count - result.changes.size(), "--all-changes");
        fmt::print("{}{}\n", result.summary, format_dry_run_suffix(options_.dry_run));
    }

    AddAnnotationsOptions options_{.create_if_missing = true};
    PositionArguments position_;
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
    bool list_all_changes_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_add_subcommand() {
    return {"add", "Add annotated games, studies or a line of moves",
            "add my.book repertoire.pgn --side white", std::make_unique<AddCommand>()};
}

}  // namespace bookctl
