#include <system_error>

#include "cli/commands/registry.hpp"
#include "cli/export_options.hpp"
#include "cli/export_report.hpp"
#include "cli/import_options.hpp"
#include "cli/import_report.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "cli/text_options.hpp"
#include "operations/import_games.hpp"

namespace bookctl {
namespace {

class ImportCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book, new or existing");
        registry.add_remaining_arguments("FILE", options_.inputs,
                                         "PGN files (plain, gz, zst, bz2, xz, zip, 7z), directories, - for "
                                         "stdin, or .bin, .ctg and .abk books",
                                         1);
        registry.add_flag("--replace", options_.import.replace,
                          "Replace all counts by those of these files; keep ratings, comments and learning");
        declare_prune_below(registry, options_.import.prune_below);
        declare_import_threads(registry, options_.import);
        declare_aggregation_options(registry, options_.import);
        declare_parsing_options(registry, options_.import, diagnostics_);
        declare_text_options(registry, text_options_);
        registry.add_text_option("--export", "OUT",
                                 "Export the book afterwards; the following options apply to the export",
                                 export_options_.target);
        declare_export_options(registry, export_options_);
        declare_json(registry, json_);
        for (const char* name :
             {"--mode", "--policy", "--min-rating", "--exponent", "--weights", "--max-size"})
            registry.add_requirement(name, "--export");
    }

    ExitCode run(const std::string& command_line) override {
        options_.inputs.set_text_options(text_options_);
        if (export_options_.target.empty() && export_options_.min_games > 0)
            throw_usage_error(
                "--min-games applies to --export; --prune-below omits rare moves from the book itself");
        std::vector<std::filesystem::path> output_paths = {options_.path};
        if (!export_options_.target.empty()) {
            validate_export_options(export_options_);
            export_options_.memory = options_.import.memory;
            options_.export_options = export_options_;
            output_paths.push_back(export_options_.target);
        }
        const TemporaryFileCleanup cleanup(output_paths);
        ProgressBar progress_bar;
        options_.import.command = command_line;
        options_.import.on_diagnostic = diagnostics_.make_handler("game skipped", &progress_bar);
        options_.import.on_progress = make_import_progress_callback(progress_bar);
        options_.on_imported = [&](const formats::ImportReport& report) {
            progress_bar.clear();
            diagnostics_.print_omitted_count();
            print_import_warnings(report);
            try {
                if (!json_) print_import_summary(report, options_.path);
            } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
                // The export must still run. The error flag of stdout stays set and is reported at the end.
            }
        };
        const ImportGamesResult result = import_games(options_);
        if (result.export_result) print_export_warnings(*result.export_result, export_options_.target);
        json_ ? render_json(result) : render_text(result);
        return result.export_result && result.export_result->empty_reason ? ExitCode::no_result
                                                                          : ExitCode::success;
    }

private:
    static void render_json(const ImportGamesResult& result) {
        Json json = to_json(result.report);
        if (result.export_result) {
            json["exported"] = result.export_result->counts.move_count;
            json["omitted"] = result.export_result->counts.get_omitted_move_count();
        }
        print_json(json);
    }

    /// `on_imported` has already printed the import's summary.
    void render_text(const ImportGamesResult& result) const {
        if (result.export_result && !result.export_result->empty_reason)
            print_export_summary(*result.export_result, export_options_.target);
    }

    ImportGamesOptions options_;
    ExportBookOptions export_options_;
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
    bool json_ = false;
};

}  // namespace

Subcommand make_import_subcommand() {
    return {"import", "Import games or an external book",
            "import my.book games.pgn.zst --min-elo 2400 --export my.bin", std::make_unique<ImportCommand>()};
}

}  // namespace bookctl
