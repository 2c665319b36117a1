#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_options.hpp"
#include "cli/slice_options.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/slice_steps.hpp"

namespace bookctl {
namespace {

class ReduceCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("OUT", options_.target, "The slice to create, for `concatenate`");
        registry.add_remaining_arguments("BOOK", options_.input_paths,
                                         "The books that `gather` wrote, in the same order for every slice",
                                         1);
        declare_slice(registry, reduce_options_.slice, formats::ReduceOptions::kMaxSliceCount,
                      "The K-th of N key ranges (1/1)");
        declare_prune_below(registry, reduce_options_.prune_below);
        registry.add_option("--memory", "SIZE", "Memory limit (1G)", [this](const std::string& value) {
            reduce_options_.memory = OptionRegistry::parse_size(value);
        });
        registry.add_number_option("--fan-in", reduce_options_.fan_in, 1, 256,
                                   "Maximum number of books that are open at once (64)");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const TemporaryFileCleanup cleanup({options_.target});
        print_new_book_size(options_.target, reduce_parts(options_, reduce_options_), json_);
        return ExitCode::success;
    }

private:
    SliceStepOptions options_;
    formats::ReduceOptions reduce_options_;
    bool json_ = false;
};

}  // namespace

Subcommand make_reduce_subcommand() {
    return {"reduce", "Sum, prune and rate one key range of gathered parts",
            "reduce 3.slice 1.book 2.book --slice 3/16 --prune-below 3", std::make_unique<ReduceCommand>()};
}

}  // namespace bookctl
