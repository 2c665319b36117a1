#include "base/quote.hpp"
#include "book/chess/notation.hpp"
#include "book/chess/words.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_report.hpp"
#include "cli/output.hpp"
#include "cli/text_options.hpp"
#include "operations/learn_games.hpp"

namespace bookctl {
namespace {

class LearnCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, options_.book_paths);
        registry.add_remaining_arguments("FILE", options_.inputs, "PGN files, as for import", 0);
        registry.add_flag("--both", options_.reader.both_sides, "Learn both sides of each game");
        registry.add_text_option("--line", "MOVES",
                                 "Instead of files: one new game, with --side and --result", line_.at);
        registry.add_text_option("--fen", "FEN", "The starting position of that game", line_.fen);
        registry.add_option("--result", "R", "Its result: 1-0, 0-1 or 1/2-1/2",
                            [this](const std::string& value) { game_result_ = book::parse_result(value); });
        declare_filter(registry, options_.reader.filter);
        book::Settings& settings = options_.rules.settings;
        registry.add_choice_option("--mode", settings.mode, book::kModeNames,
                                   "The mode that the games were played in");
        registry.add_option("--min-rating", "R", "Override the mode's minimum rating",
                            [&](const std::string& value) { settings.set("min-rating", value); });
        registry.add_number_option("--depth", settings.depth, 0, book::ImportedGame::kMaxPlies,
                                   "The book's depth limit in those games, in plies");
        registry.add_flag("--all-moves", credit_all_moves_,
                          "Also credit moves that the book would not have chosen");
        registry.add_flag("--again", options_.rules.again,
                          "Also learn forgotten games, and apply these options to those learned before");
        declare_dry_run(registry, options_.dry_run);
        registry.add_flag("--all-changes", list_all_changes_, "List every changed rating");
        registry.add_flag("--strict", options_.reader.strict, "Fail instead of skipping a game");
        registry.add_flag("--all-faults", diagnostics_.print_all, "List every skipped game");
        declare_text_options(registry, text_options_);
        declare_json(registry, json_);
        registry.add_exclusion("--line", "FILE");
        registry.add_exclusion("--both", "--player");
        registry.add_requirement("--result", "--line");
        registry.add_requirement("--fen", "--line");
    }

    ExitCode run(const std::string& command_line) override {
        if (options_.inputs.empty() && !line_.at) throw_usage_error("give either PGN files or --line");
        options_.inputs.set_text_options(text_options_);
        if (line_.at) options_.live_game = parse_live_game();
        if (credit_all_moves_) options_.rules.credit = book::CreditRule::all;
        options_.command = command_line;
        options_.reader.on_diagnostic = diagnostics_.make_handler("game skipped");
        const LearnResult result = learn_games(options_);
        diagnostics_.print_omitted_count();
        print_filter_warnings(result.input.filter_report);
        for (const auto& [value, count] : result.input.unrecognized_terminations) {
            print_to_stderr("Termination {} is not recognized; {} treated as played out.\n",
                            book::quote(value), format_count(count, "game"));
        }
        json_ ? render_json(result) : render_text(result);
        return ExitCode::success;
    }

private:
    [[nodiscard]] FinishedGame parse_live_game() const {
        const bool has_side =
            options_.reader.filter.sides != formats::kBothColors || options_.reader.both_sides;
        if (!game_result_ || !has_side) throw_usage_error("--line needs --side and --result");
        book::Game game = line_.parse_game(options_.reader.filter.variant);
        if (game.moves().empty()) throw_usage_error("--line has no moves");
        return {std::move(game), *game_result_};
    }

    [[nodiscard]] std::span<const book::RatingChange> get_listed_changes(const LearnResult& result) const {
        constexpr std::size_t kDefaultListedCount = 40;
        const std::span changes(result.report.changes);
        return list_all_changes_ || options_.live_game
                   ? changes
                   : changes.first(std::min(changes.size(), kDefaultListedCount));
    }

    void render_json(const LearnResult& result) const {
        Json changes = Json::array();
        for (const book::RatingChange& change : get_listed_changes(result)) {
            const book::Game line = result.get_line(change);
            changes.push_back({{"move", to_numbered_san(line.position(), change.move)},
                               {"line", line.to_san()},
                               {"fen", line.position().fen()},
                               {"before", change.before.points()},
                               {"after", change.after.points()}});
        }
        print_json({{"games", result.report.learned_count},
                    {"duplicates", result.report.duplicate_count},
                    {"learned_live", result.report.live_duplicate_count},
                    {"forgotten", result.report.forgotten_count},
                    {"uncredited_moves", result.report.uncredited_move_count},
                    {"unrecognized_terminations", result.input.unrecognized_terminations},
                    {"not_played_out", result.input.abnormal_termination_count},
                    {"being_written", result.input.incomplete_count},
                    {"filtered", result.input.filtered_count},
                    {"skipped", result.input.skipped_count},
                    {"changed", result.report.changes.size()},
                    {"changes", changes},
                    {"dry_run", options_.dry_run}});
    }

    void render_text(const LearnResult& result) const {
        const auto& [input, report, summary] = result;
        const std::span listed_changes = get_listed_changes(result);
        for (const book::RatingChange& change : listed_changes) {
            const book::Game line = result.get_line(change);
            fmt::print("{}  {} → {}{}\n", to_numbered_san(line.position(), change.move),
                       to_string(change.before), to_string(change.after),
                       input.games.size() > 1 ? format_line_suffix(line) : "");
        }
        print_truncation_notice(report.changes.size() - listed_changes.size(), "--all-changes");
        fmt::print("{}{}{}\n", input.player.empty() ? "" : strip_control_characters(input.player) + ": ",
                   summary, format_dry_run_suffix(options_.dry_run));
        const auto print_count = [](std::uint64_t count, std::string_view description) {
            if (count > 0) fmt::print("  {} {}\n", format_integer(count), description);
        };
        const book::LearningRules& rules = options_.rules;
        const bool has_credit_options = credit_all_moves_ || rules.settings.mode ||
                                        rules.settings.min_rating ||
                                        !options_.book_paths.lower_layer_paths.empty();
        print_count(report.duplicate_count,
                    has_credit_options && !rules.again
                        ? "learned before; --again applies these options to such games"
                        : "learned before");
        print_count(report.live_duplicate_count, "already learned live");
        print_count(report.forgotten_count, "removed with forget; --again learns such games");
        print_count(input.abnormal_termination_count,
                    "unfinished, or lost on time, by a crash or by an illegal move");
        print_count(input.incomplete_count, "without a result at the end of its file, not learned yet");
        print_count(input.filtered_count, "filtered");
        print_count(input.skipped_count, "skipped");
        if (report.uncredited_move_count > 0) {
            fmt::print(
                "  {} not credited: forced, or not playable with these settings (see --mode, --under and "
                "--all-moves)\n",
                format_count(report.uncredited_move_count, "move"));
        }
    }

    LearnOptions options_;
    PositionArguments line_;
    std::optional<book::Result> game_result_;
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
    bool credit_all_moves_ = false;
    bool list_all_changes_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_learn_subcommand() {
    return {"learn", "Learn from the results of games", "learn my.book match.pgn --player MyEngine",
            std::make_unique<LearnCommand>()};
}

}  // namespace bookctl
