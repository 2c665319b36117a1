#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/import_evaluations.hpp"

namespace bookctl {
namespace {

class ScoresCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", book_path_, "The book");
        registry.add_remaining_arguments("FILE", files_, "The output of `search`; - for stdin", 1);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const auto [stored_count, skipped_count] = import_evaluations({.path = book_path_, .inputs = files_});
        json_ ? print_json({{"stored", stored_count}, {"known", skipped_count}})
              : fmt::print("{} stored, {} already present\n", format_count(stored_count, "evaluation"),
                           format_integer(skipped_count));
        return ExitCode::success;
    }

private:
    std::filesystem::path book_path_;
    std::vector<std::filesystem::path> files_;
    bool json_ = false;
};

}  // namespace

Subcommand make_scores_subcommand() {
    return {"scores", "Import the evaluations that search wrote", "scores my.book done.jsonl",
            std::make_unique<ScoresCommand>()};
}

}  // namespace bookctl
