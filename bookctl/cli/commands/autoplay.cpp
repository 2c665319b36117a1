#include <fmt/ranges.h>

#include <cmath>

#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/text_options.hpp"
#include "operations/autoplay.hpp"
#include "operations/text_format.hpp"

namespace bookctl {
namespace {

class AutoplayCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        constexpr std::int64_t kMaxNodes = 1'000'000'000'000;
        constexpr int kMaxElo = 10'000;
        AutoplayPlayer& player = options_.player;
        AutoplayPlayer& opponent = options_.opponent;
        MatchRules& rules = options_.rules;
        declare_book_paths(registry, player.book_paths);
        registry.make_argument_optional("BOOK");
        registry.add_text_option(
            "--suite", "FILE",
            "Play each opening of this EPD or PGN file with both colors; BOOK is then optional", suite_path_);
        declare_engine_job(registry, options_.job);
        declare_selection(registry, player.settings);
        registry.add_number_option("--nodes", player.nodes, 1, kMaxNodes,
                                   "Nodes per move (10,000 if there is no clock)");
        registry.add_number_option("--elo", player.elo, 0, kMaxElo,
                                   "The engine's Elo, so that learning can use the Elo difference");
        registry.add_flag("--no-learn", no_learning_, "Do not modify the book");
        registry.add_text_option("--opponent-book", "BOOK", "The opponent's book (none)",
                                 opponent.book_paths.path);
        registry.add_choice_option("--opponent-mode", opponent.settings.mode, book::kModeNames,
                                   "The opponent's mode");
        registry.add_choice_option("--opponent-policy", opponent.settings.policy, book::kPolicyNames,
                                   "The opponent's policy");
        registry.add_flag("--opponent-learns", opponent.learns, "Also learn into the opponent's book");
        declare_engine_spec(registry, options_.opponent_engine, "opponent-");
        registry.add_number_option("--opponent-nodes", opponent.nodes, 1, kMaxNodes,
                                   "The opponent's nodes per move (same as --nodes)");
        registry.add_number_option("--opponent-elo", opponent.elo, 0, kMaxElo,
                                   "The opponent's Elo, for a performance rating");
        registry.add_number_option(
            "--jitter", options_.node_jitter, 0, 90,
            "Vary each move's nodes by up to this percentage, so that games differ (0; with --suite, 20)");
        registry.add_number_option("--games", options_.game_count, 1, INT64_MAX,
                                   "Number of games (100; with --suite, two for each opening)");
        declare_side(registry, rules.side, "BOOK's color (alternating)");
        position_.declare(registry);
        declare_variant(registry, options_.variant,
                        "With chess960, play from random starts; with --suite, only this variant");
        registry.add_option("--clock", "S+S", "Base time and increment in seconds, such as 10+0.1",
                            [&rules](const std::string& value) { rules.clock = TimeControl::parse(value); });
        registry.add_number_option("--resign", rules.adjudication.resign_threshold, 0, 100'000,
                                   "Resign threshold in centipawns (600); 0 disables it");
        registry.add_number_option("--draw", rules.adjudication.draw_threshold, 0, 100'000,
                                   "Draw threshold in centipawns (10); 0 disables it");
        registry.add_number_option("--max-plies", rules.adjudication.max_plies, 1, 20'000,
                                   "Adjudicate a draw after this many plies (400)");
        declare_seed(registry, options_.seed);
        registry.add_text_option("--pgn", "OUT", "Write the games to this file", options_.pgn_path);
        registry.add_flag("--force", options_.force, "Replace the --pgn file if it exists");
        declare_text_options(registry, text_options_);
        declare_json(registry, json_);
        for (const char* name : {"--opponent-mode", "--opponent-policy", "--opponent-learns"})
            registry.add_requirement(name, "--opponent-book");
        for (const char* name : {"--side", "--at", "--fen"}) registry.add_exclusion(name, "--suite");
        for (const char* name : {"--under", "--mode", "--policy", "--min-rating", "--exponent"})
            registry.add_requirement(name, "BOOK");
    }

    ExitCode run(const std::string& /*command_line*/) override {
        if (options_.player.book_paths.path.empty() && !suite_path_)
            throw_usage_error("BOOK or --suite is required; see `bookctl autoplay --help`");
        require_engine(options_.job.engine);
        options_.player.learns = !no_learning_;
        options_.rules.openings = {position_.parse_game(options_.variant)};
        options_.uses_chess960_starts =
            options_.variant == book::Variant::chess960 && !suite_path_ && !position_.is_set();
        if (suite_path_) options_.suite.emplace(*suite_path_).set_text_options(text_options_);
        options_.job.make_progress_callback = [this] {
            return make_interruptible_progress("Playing", "games", options_.pgn_path.has_value());
        };
        AutoplayResult result;
        try {
            result = run_autoplay(options_);
        } catch (const MatchFileExistsError& error) {
            throw_usage_error(fmt::format("{}, or replace it with --force", error.what()));
        }
        if (result.match_statistics.results().games() > 0)
            json_ ? print_as_json(result) : print_as_text(result);
        if (!result.run_statistics.interrupted) return ExitCode::success;
        print_to_stderr("bookctl: interrupted; the finished games are kept\n");
        return ExitCode::failure;
    }

private:
    static constexpr std::size_t kWorstLineCount = 5;

    static Json results_to_json(const book::Counts& results) {
        return {{"games", results.games()},
                {"wins", results.wins()},
                {"draws", results.draws()},
                {"losses", results.losses()},
                {"score", round_fraction(compute_score_fraction(results))}};
    }

    static std::string format_results(const book::Counts& results) {
        return fmt::format("+{} -{} ={}", results.wins(), results.losses(), results.draws());
    }

    /// Lines that may start from different positions include their FEN.
    [[nodiscard]] std::string describe_line(const book::Game& line) const {
        return suite_path_ || options_.uses_chess960_starts ? format_line(line) : line.to_san();
    }

    static std::optional<EloEstimate> estimate_match_elo(const AutoplayResult& result) {
        return result.pair_statistics.get_pair_count() > 0 ? result.pair_statistics.estimate_elo()
                                                           : estimate_elo(result.match_statistics.results());
    }

    /// Precondition: `total` > 0.
    static double compute_fraction(std::uint64_t count, std::uint64_t total) noexcept {
        return static_cast<double>(count) / static_cast<double>(total);
    }

    static Json pairs_to_json(const PairStatistics& pairs) {
        if (pairs.get_pair_count() == 0) return {};
        return {{"count", pairs.get_pair_count()},
                {"decided", pairs.get_decided_count()},
                {"decided_share",
                 round_fraction(compute_fraction(pairs.get_decided_count(), pairs.get_pair_count()))},
                {"pentanomial", pairs.pentanomial()}};
    }

    static void print_pairs(const PairStatistics& pairs, const book::Counts& results) {
        if (pairs.get_pair_count() == 0) return;
        fmt::print("{} of {} decided ({:.1f}%); {:.1f}% of the games drawn\n",
                   format_integer(pairs.get_decided_count()), format_count(pairs.get_pair_count(), "pair"),
                   100 * compute_fraction(pairs.get_decided_count(), pairs.get_pair_count()),
                   100 * compute_fraction(results.draws(), results.games()));
        fmt::print("Pairs with 0, 0.5, 1, 1.5 and 2 points: {}\n", fmt::join(pairs.pentanomial(), ", "));
    }

    void print_as_json(const AutoplayResult& result) const {
        const auto& [match_statistics, pair_statistics, run_statistics] = result;
        const book::Counts& results = match_statistics.results();
        const std::optional<EloEstimate> estimate = estimate_match_elo(result);
        const std::optional<int> opponent_elo = options_.opponent.elo;
        Json report = results_to_json(results);
        report["elo"] = estimate ? Json(std::round(10 * estimate->elo) / 10) : Json();
        report["elo_margin"] =
            estimate && estimate->margin ? Json(std::round(10 * *estimate->margin) / 10) : Json();
        report["performance"] =
            opponent_elo ? Json(compute_performance_rating(results, *opponent_elo)) : Json();
        report["pairs"] = pairs_to_json(pair_statistics);
        report["repeated"] = match_statistics.duplicate_count();
        report["seconds"] = run_statistics.seconds;
        report["busy"] = round_fraction(run_statistics.utilization);
        report["worst_lines"] = Json::array();
        for (const MatchStatistics::Line& line : match_statistics.find_worst_lines(kWorstLineCount))
            report["worst_lines"].emplace_back(results_to_json(line.results))["line"] =
                describe_line(line.moves);
        print_json(report);
    }

    void print_as_text(const AutoplayResult& result) const {
        const auto& [match_statistics, pair_statistics, run_statistics] = result;
        const book::Counts& results = match_statistics.results();
        fmt::print("{}: {}, {:.1f}%\n", format_count(results.games(), "game"), format_results(results),
                   100 * compute_score_fraction(results));
        print_pairs(pair_statistics, results);
        if (const std::optional<EloEstimate> estimate = estimate_match_elo(result)) {
            fmt::print("Elo {:+.0f} {}\n", estimate->elo,
                       estimate->margin ? fmt::format("± {:.0f} (95%)", *estimate->margin)
                                        : "(no error margin, because all results are equal)");
        }
        if (const std::optional<int> elo = options_.opponent.elo)
            fmt::print("Performance {} against {}\n", compute_performance_rating(results, *elo), *elo);
        if (match_statistics.duplicate_count() > 0) {
            fmt::print("{} duplicated an earlier one, so the error margin is too small; try --jitter 20\n",
                       format_count(match_statistics.duplicate_count(), "game"));
        }
        fmt::print("{}\n", to_string(run_statistics));
        std::vector<std::vector<std::string>> rows = {{"Games", "Worst lines"}};
        for (const MatchStatistics::Line& line : match_statistics.find_worst_lines(kWorstLineCount))
            rows.push_back({format_results(line.results), describe_line(line.moves)});
        if (rows.size() > 1) print_table(rows, "<<");
    }

    AutoplayOptions options_;
    PositionArguments position_;
    std::optional<std::filesystem::path> suite_path_;
    formats::TextOptions text_options_;
    bool no_learning_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_autoplay_subcommand() {
    return {"autoplay", "Play engine games from the book, and learn from them",
            "autoplay my.book --engine stockfish --games 200 --policy bayes --pgn games.pgn",
            std::make_unique<AutoplayCommand>()};
}

}  // namespace bookctl
