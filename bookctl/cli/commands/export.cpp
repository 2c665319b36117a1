#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/export_options.hpp"
#include "cli/export_report.hpp"
#include "cli/import_report.hpp"
#include "cli/output.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/score_suite.hpp"

namespace bookctl {
namespace {

class ExportCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        constexpr int kMaxScore = 100'000;
        SuiteOptions& suite = options_.suite;
        declare_book_paths(registry, book_paths_);
        registry.add_path_argument(
            "OUT", options_.target,
            "The file to write; its extension selects the format: .bin, .abk, .pgn, .epd, .csv, .jsonl, "
            "each also with .gz");
        declare_export_options(registry, options_);
        registry.add_number_option("--count", suite.line_count, 1, 10'000'000,
                                   "Write an opening suite (.epd or .pgn) of this many lines (1000)");
        registry.add_number_option("--plies,--depth", suite.plies, 1, book::ImportedGame::kMaxPlies,
                                   "Length of a suite's lines in plies (8)");
        registry.add_number_option("--min-score", suite.window.min_score, -kMaxScore, kMaxScore,
                                   "Minimum score at the end of a suite's line, in centipawns for White");
        registry.add_number_option("--max-score", suite.window.max_score, -kMaxScore, kMaxScore,
                                   "Maximum score at the end of a suite's line");
        registry.add_number_option(
            "--min-advantage", suite.window.min_advantage, 0, kMaxScore,
            "Minimum advantage of either side at the end of a suite's line, in centipawns");
        registry.add_number_option("--max-advantage", suite.window.max_advantage, 0, kMaxScore,
                                   "Maximum advantage of either side at the end of a suite's line");
        declare_engine_job(registry, scoring_.job);
        registry.add_number_option("--nodes", scoring_.nodes, 1, INT64_MAX,
                                   "Nodes for each score that --engine searches (" +
                                       format_integer(SearchLimits().nodes_per_position) + ")");
        declare_seed(registry, suite.seed);
        start_.declare(registry);
        declare_filter(registry, options_.games.filter);
        declare_memory_limit(registry, options_.memory);
        declare_json(registry, json_);
        for (const char* name : {"--option", "--threads", "--nodes"})
            registry.add_requirement(name, "--engine");
    }

    ExitCode run(const std::string& /*command_line*/) override {
        options_.start = start_.parse_game(options_.games.filter.variant);
        validate_export_options(options_);  // Before the book is opened or converted.
        options_.protected_paths = book_paths_.get_all_paths();
        if (!scoring_.job.engine.command.empty()) search_missing_scores();
        const TemporaryFileCleanup cleanup({options_.target});
        book::LayeredBook layered_book = open_layered_book(book_paths_);
        print_archive_member(layered_book, book_paths_.path);
        const ExportBookResult result = export_book(layered_book, options_);
        print_export_warnings(result, options_.target);
        json_ ? render_json(result) : render_text(result);
        return result.empty_reason ? ExitCode::no_result : ExitCode::success;
    }

private:
    void search_missing_scores() {
        if (!options_.suite.window.is_set()) {
            throw_usage_error(
                "--engine needs a score window: --min-score, --max-score, --min-advantage or "
                "--max-advantage");
        }
        scoring_.job.make_progress_callback = [] { return make_interruptible_progress("Scoring", "lines"); };
        options_.suite.searched_scores = score_suite(book_paths_, options_, scoring_);
    }

    void render_json(const ExportBookResult& result) const {
        Json omissions = Json::object();
        for (std::size_t index = 0; index < result.counts.omissions.size(); ++index)
            omissions[formats::kOmissionReasonNames[index]] = result.counts.omissions[index];
        print_json({{"file", options_.target.string()},
                    {"positions", result.counts.position_count},
                    {"moves", result.counts.move_count},
                    {"unreached", result.counts.unreachable_move_count},
                    {"omitted", result.counts.get_omitted_move_count()},
                    {"omitted_by_reason", omissions},
                    {"truncated_transpositions", result.counts.truncated_transposition_count},
                    {"warnings", result.warnings},
                    {"searched", options_.suite.searched_scores.size()}});
    }

    void render_text(const ExportBookResult& result) const {
        if (!result.empty_reason) print_export_summary(result, options_.target);
    }

    BookPaths book_paths_;
    ExportBookOptions options_;
    ScoreSuiteOptions scoring_;
    PositionArguments start_;
    bool json_ = false;
};

}  // namespace

Subcommand make_export_subcommand() {
    return {"export", "Export a book to another format", "export my.book my.bin --mode normal",
            std::make_unique<ExportCommand>()};
}

}  // namespace bookctl
