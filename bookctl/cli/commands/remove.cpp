#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "cli/removal_report.hpp"

namespace bookctl {
namespace {

class RemoveCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book");
        declare_dry_run(registry, options_.dry_run);
        declare_memory_limit(registry, options_.memory);
        declare_json(registry, json_);
        registry.add_remaining_arguments("MOVE", move_texts_, "Moves of the position", 1);
        position_.declare(registry);
    }

    ExitCode run(const std::string& command_line) override {
        options_.position = position_.parse_game().position();
        for (const std::string& text : move_texts_)
            options_.moves.push_back(parse_move(options_.position, text));
        options_.command = command_line;
        const RemovalResult result = remove_moves(options_);
        json_ ? print_json(to_json(result, options_.dry_run))
              : print_removal_summary(result, options_.dry_run);
        return ExitCode::success;
    }

private:
    RemoveMovesOptions options_;
    std::vector<std::string> move_texts_;
    PositionArguments position_;
    bool json_ = false;
};

}  // namespace

Subcommand make_remove_subcommand() {
    return {"remove", "Remove moves and the positions reachable only through them",
            "remove my.book --at \"1.e4 c5\" b4", std::make_unique<RemoveCommand>()};
}

}  // namespace bookctl
