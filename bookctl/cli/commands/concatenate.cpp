#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/slice_options.hpp"
#include "cli/temporary_file_cleanup.hpp"
#include "operations/slice_steps.hpp"

namespace bookctl {
namespace {

class ConcatenateCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.target, "The book to create");
        registry.add_remaining_arguments("SLICE", options_.input_paths,
                                         "All the slices that `reduce` wrote, in order", 1);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const TemporaryFileCleanup cleanup({options_.target});
        print_new_book_size(options_.target, concatenate_slices(options_), json_);
        return ExitCode::success;
    }

private:
    SliceStepOptions options_;
    bool json_ = false;
};

}  // namespace

Subcommand make_concatenate_subcommand() {
    return {"concatenate", "Copy the pages of slices into one book", "concatenate all.book 1.slice 2.slice",
            std::make_unique<ConcatenateCommand>()};
}

}  // namespace bookctl
