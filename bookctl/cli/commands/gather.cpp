#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_options.hpp"
#include "cli/import_report.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "formats/split/split.hpp"
#include "operations/gather_games.hpp"

namespace bookctl {
namespace {

class GatherCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book, new or existing");
        registry.add_remaining_arguments("FILE", options_.split_files,
                                         "Files that `split` wrote with the same --parts and --plies", 1);
        registry.add_number_option("--part", part_number_, 1, formats::SplitOptions::kMaxParts,
                                   "The part to import, from 1");
        registry.add_repeatable_option(
            "--other-part", "BOOK", "The book of another part, if the JSON report has needs_other_parts",
            [this](const std::string& path) { options_.other_part_paths.emplace_back(path); });
        declare_import_threads(registry, options_.import);
        declare_aggregation_options(registry, options_.import);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        if (!part_number_) throw_usage_error("--part is required, such as --part 1");
        const TemporaryFileCleanup cleanup({options_.path});
        ProgressBar progress_bar;
        options_.part_index = *part_number_ - 1;
        options_.import.command = command_line;
        options_.import.on_progress = make_import_progress_callback(progress_bar);
        const GatherResult result = gather_games(options_);
        progress_bar.clear();
        json_ ? render_json(result) : print_import_summary(result.report, options_.path);
        return ExitCode::success;
    }

private:
    static void render_json(const GatherResult& result) {
        Json json = to_json(result.report);
        json["needs_other_parts"] = result.needs_other_parts;
        print_json(json);
    }

    GatherOptions options_;
    std::optional<std::size_t> part_number_;
    bool json_ = false;
};

}  // namespace

Subcommand make_gather_subcommand() {
    return {"gather", "Import one part of split files into a book",
            "gather 7.book may.split june.split --part 7", std::make_unique<GatherCommand>()};
}

}  // namespace bookctl
