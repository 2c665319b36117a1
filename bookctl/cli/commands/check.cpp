#include "book/chess/notation.hpp"
#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "formats/io/output_file.hpp"
#include "formats/io/overwrite_check.hpp"
#include "operations/check_book.hpp"
#include "operations/json/blunder_json.hpp"

namespace bookctl {
namespace {

class CheckCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, options_.scope.book_paths);
        declare_engine_job(registry, options_.job);
        declare_search_limits(registry, options_.scope.search_limits);
        position_.declare(registry);
        declare_variant(registry, options_.scope.variant, "Check only the roots of this variant");
        declare_selection(registry, options_.scope.settings);
        declare_side(registry, options_.scope.rules.side, "Report only this side's moves");
        registry.add_number_option("--loss", options_.scope.rules.loss, 1, 10'000,
                                   "Minimum loss of a blunder, in centipawns (100)");
        registry.add_number_option("--limit", options_.scope.rules.limit, 1, 100'000,
                                   "Minimum disadvantage at the end of a bad line, in centipawns (75)");
        registry.add_flag("--apply", options_.apply, "Rate the reported moves 0, except manually rated ones");
        registry.add_text_option("--pgn", "OUT", "Also write the report as annotated PGN", options_.pgn_path);
        registry.add_flag("--force", options_.force, "Replace a PGN file that bookctl did not write");
        registry.add_flag("--all", list_all_, "List every move found, not only the most probable");
        registry.add_text_option("--list", "OUT", "Only write the positions to search, for `search`",
                                 list_path_);
        declare_json(registry, json_);
        registry.add_exclusion("--apply", "--under");
    }

    ExitCode run(const std::string& command_line) override {
        require_engine(options_.job.engine);
        if (position_.is_set()) options_.scope.start = position_.parse_game(options_.scope.variant);
        if (list_path_) return write_position_list(*list_path_);
        options_.command = command_line;
        options_.job.make_progress_callback = [] {
            return make_interruptible_progress("Checking", "positions");
        };
        const CheckBookResult result = check_book(options_);
        json_ ? print_as_json(result) : print_as_text(result);
        return result.blunders.empty() && result.unconfirmed_count == 0 ? ExitCode::success
                                                                        : ExitCode::no_result;
    }

private:
    static constexpr std::size_t kMaxListedCount = 40;

    [[nodiscard]] ExitCode write_position_list(const std::string& path) const {
        formats::check_overwrite(path, options_.scope.book_paths.get_all_paths(), options_.force);
        const TemporaryFileCleanup cleanup({path});
        formats::OutputFile file(path);
        const ListUnscoredPositionsResult result =
            list_unscored_positions(options_.scope, options_.job.engine, file);
        file.commit();
        json_ ? print_json({{"listed", result.position_count},
                            {"engine", result.engine_name},
                            {"nodes", result.node_limit}})
              : fmt::print("{}: {} to search{}\n", path, format_count(result.position_count, "position"),
                           result.node_limit == options_.scope.search_limits.nodes_per_position
                               ? ""
                               : fmt::format(" with --nodes {}", result.node_limit));
        return ExitCode::success;
    }

    static void print_as_json(const CheckBookResult& result) {
        const auto& [report, blunders, unconfirmed_count, applied_count] = result;
        Json blunders_json = Json::array();
        for (const book::Blunder& blunder : blunders) blunders_json.push_back(to_json(blunder));
        print_json({{"searched", report.searched_count},
                    {"reused", report.reused_count},
                    {"left", report.remaining_count},
                    {"deepened", report.deepened_count},
                    {"unconfirmed", unconfirmed_count},
                    {"seconds", report.run_statistics.seconds},
                    {"busy", round_fraction(report.run_statistics.utilization)},
                    {"applied", applied_count},
                    {"blunders", blunders_json}});
    }

    void print_as_text(const CheckBookResult& result) const {
        const auto& [report, blunders, unconfirmed_count, applied_count] = result;
        const std::size_t listed_count =
            list_all_ ? blunders.size() : std::min(blunders.size(), kMaxListedCount);
        std::vector<std::vector<std::string>> rows = {{"Move", "Score", "Loss", "Better", "", "After"}};
        for (const book::Blunder& blunder : std::span(blunders).first(listed_count)) {
            const book::Position& position = blunder.line.position();
            rows.push_back({to_numbered_san(position, blunder.played.move) +
                                (blunder.kind == book::Blunder::Kind::blunder ? "??" : "?"),
                            format_centipawns(blunder.played.centipawns),
                            blunder.concerns_mate() ? "mate" : fmt::format("{:.2f}", blunder.loss() / 100.0),
                            to_san(position, blunder.better.move), blunder.by_hand ? "rated manually" : "",
                            blunder.line.to_san()});
        }
        if (listed_count > 0) print_table(rows, "<>><<<");
        if (listed_count < blunders.size()) print_truncation_notice(blunders.size() - listed_count, "--all");
        const auto blunder_count = static_cast<std::size_t>(
            std::ranges::count(blunders, book::Blunder::Kind::blunder, &book::Blunder::kind));
        fmt::print("{}, {}{}\n", format_count(blunder_count, "blunder"),
                   format_count(blunders.size() - blunder_count, "bad line"),
                   options_.apply ? "; " + format_count(applied_count, "move") + " rated 0" : "");
        if (unconfirmed_count > 0) {
            fmt::print("{} not confirmed within the budget; run the command again to continue\n",
                       format_count(unconfirmed_count, "more finding"));
        }
        fmt::print("{} searched, {} reused, {} remaining, {} deepened; {}\n",
                   format_count(report.searched_count, "position"), format_integer(report.reused_count),
                   format_integer(report.remaining_count), format_integer(report.deepened_count),
                   to_string(report.run_statistics));
    }

    CheckBookOptions options_;
    PositionArguments position_;
    std::optional<std::string> list_path_;
    bool list_all_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_check_subcommand() {
    return {"check", "Find blunders with an engine",
            "check my.book --engine stockfish --nodes 20000 --time 600 --apply",
            std::make_unique<CheckCommand>()};
}

}  // namespace bookctl
