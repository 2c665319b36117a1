#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "operations/search_positions.hpp"

namespace bookctl {
namespace {

class SearchCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("FILE", file_,
                                   "One FEN per line, as `check --list` writes them; - for stdin");
        declare_engine_job(registry, options_.job);
        declare_nodes(registry, options_.nodes_per_position);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        require_engine(options_.job.engine);
        options_.job.make_progress_callback = [] {
            return make_interruptible_progress("Searching", "positions");
        };
        formats::CallbackSink standard_output([](std::string_view bytes) { fmt::print("{}", bytes); });
        search_positions(file_, standard_output, options_);
        return ExitCode::success;
    }

private:
    std::filesystem::path file_;
    SearchPositionsOptions options_;
};

}  // namespace

Subcommand make_search_subcommand() {
    return {"search", "Evaluate positions with an engine, without a book",
            "search todo.fen --engine stockfish --nodes 1000000 > done.jsonl",
            std::make_unique<SearchCommand>()};
}

}  // namespace bookctl
