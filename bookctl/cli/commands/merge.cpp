#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/export_report.hpp"
#include "cli/output.hpp"
#include "cli/slice_options.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/merge_books.hpp"

namespace bookctl {
namespace {

class MergeCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument(
            "OUT", options_.target,
            "The book to create; an extension such as .bin or .abk exports the result instead");
        registry.add_remaining_arguments(
            "BOOK", options_.input_paths,
            "Input books, including .bin, .ctg and .abk; for equal sources the earlier book's rating wins",
            1);
        registry.add_flag("--over", options_.merge.over, "Flatten the books as layers, the first on top");
        registry.add_flag("--keep-duplicates", options_.merge.keep_duplicates,
                          "Add counts even if the books share games");
        registry.add_flag("--drop-games", options_.drop_games, "Omit the stored games; their counts stay");
        declare_slice(registry, options_.merge.partition, INT32_MAX, "Merge only the K-th of N key ranges");
        registry.add_exclusion("--slice", "--over");
        registry.add_flag("--force", options_.force, "Overwrite OUT");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        options_.command = command_line;
        const TemporaryFileCleanup cleanup({options_.target});
        const MergeBooksResult result = merge_books(options_);
        if (result.export_result) print_export_warnings(*result.export_result, options_.target);
        if (result.export_result && !json_) {
            print_export_summary(*result.export_result, options_.target);
        } else {
            print_new_book_size(
                options_.target,
                {.position_count = result.counts.position_count, .move_count = result.counts.move_count},
                json_);
        }
        return result.export_result && result.export_result->empty_reason ? ExitCode::no_result
                                                                          : ExitCode::success;
    }

private:
    MergeBooksOptions options_;
    bool json_ = false;
};

}  // namespace

Subcommand make_merge_subcommand() {
    return {"merge", "Merge books into a new one", "merge all.book repertoire.book masters.book",
            std::make_unique<MergeCommand>()};
}

}  // namespace bookctl
