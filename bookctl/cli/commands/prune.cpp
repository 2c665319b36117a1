#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "cli/removal_report.hpp"

namespace bookctl {
namespace {

class PruneCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        formats::PruneRules& rules = options_.rules;
        registry.add_path_argument("BOOK", options_.path, "The book");
        declare_dry_run(registry, options_.dry_run);
        declare_memory_limit(registry, options_.memory);
        declare_json(registry, json_);
        registry.add_number_option("--min-games", rules.min_games, 1, INT64_MAX,
                                   "Remove moves rated from fewer games");
        registry.add_option(
            "--min-rating", "R",
            "Remove moves with a lower base rating; bans, zeros and commented moves are kept",
            [&rules](const std::string& value) { rules.min_rating = book::Rating::parse(value); });
        registry.add_number_option("--plies,--depth", rules.plies, 1, book::ImportedGame::kMaxPlies,
                                   "Remove moves deeper than this");
        registry.add_flag("--unreachable", rules.unreachable, "Remove unreachable positions");
    }

    ExitCode run(const std::string& command_line) override {
        const formats::PruneRules& rules = options_.rules;
        if (!rules.min_games && !rules.min_rating && !rules.plies && !rules.unreachable)
            throw_usage_error(
                "at least one criterion is required: --min-games, --min-rating, --plies or --unreachable");
        options_.command = command_line;
        const RemovalResult result = prune_book(options_);
        json_ ? print_json(to_json(result, options_.dry_run))
              : print_removal_summary(result, options_.dry_run);
        return ExitCode::success;
    }

private:
    PruneOptions options_;
    bool json_ = false;
};

}  // namespace

Subcommand make_prune_subcommand() {
    return {"prune", "Remove moves by game count, rating, depth or reachability",
            "prune my.book --min-games 2 --unreachable", std::make_unique<PruneCommand>()};
}

}  // namespace bookctl
