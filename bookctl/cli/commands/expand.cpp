#include <ranges>

#include "book/chess/notation.hpp"
#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/text_options.hpp"
#include "operations/expand_book.hpp"
#include "operations/text_format.hpp"

namespace bookctl {
namespace {

class ExpandCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, options_.book_paths);
        registry.add_remaining_arguments("FILE", options_.games,
                                         "PGN files: expand where their games leave the book", 0);
        declare_engine_job(registry, options_.job);
        declare_search_limits(registry, options_.search_limits);
        position_.declare(registry);
        declare_selection(registry, options_.settings);
        declare_filter(registry, options_.filter);
        declare_text_options(registry, text_options_);
        registry.add_number_option("--margin", options_.rules.margin, 0, 10'000,
                                   "Add a second move within this many centipawns (30)");
        registry.add_number_option("--plies", options_.rules.max_plies, 1, book::ImportedGame::kMaxPlies,
                                   "Maximum ply of an added move (40)");
        registry.add_flag("--all-faults", diagnostics_.print_all, "List every skipped game");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        require_engine(options_.job.engine);
        if (position_.is_set()) {
            if (!options_.games.empty()) throw_usage_error("PGN files cannot be combined with --at or --fen");
            options_.start = position_.parse_game(options_.filter.variant);
        }
        options_.rules.side = formats::get_only_color(options_.filter.sides);
        options_.games.set_text_options(text_options_);
        options_.command = command_line;
        options_.on_diagnostic = diagnostics_.make_handler("game skipped");
        options_.job.make_progress_callback = [this] {
            diagnostics_.print_omitted_count();
            return make_interruptible_progress("Expanding", "positions");
        };
        const ExpandBookResult result = expand_book(options_);
        if (result.created_book) print_created_notice(options_.book_paths.path);
        json_ ? print_as_json(result.expansion) : print_as_text(result.expansion);
        return ExitCode::success;
    }

private:
    static constexpr std::size_t kMaxListedCount = 20;

    static void print_as_json(const Expansion& expansion) {
        Json moves_json = Json::array();
        for (const auto& [line, move, rating, centipawns] : expansion.moves) {
            moves_json.push_back({{"line", line.to_san()},
                                  {"fen", line.position().fen()},
                                  {"san", to_san(line.position(), move)},
                                  {"uci", to_uci(line.position(), move)},
                                  {"rating", rating.points()},
                                  {"score", centipawns}});
        }
        print_json({{"searched", expansion.searched_count},
                    {"reused", expansion.reused_count},
                    {"seconds", expansion.run_statistics.seconds},
                    {"busy", round_fraction(expansion.run_statistics.utilization)},
                    {"added", moves_json}});
    }

    void print_as_text(const Expansion& expansion) const {
        std::vector<std::vector<std::string>> rows = {{"Move", "Rating", "Score", "After"}};
        for (const auto& [line, move, rating, centipawns] :
             expansion.moves | std::views::take(kMaxListedCount))
            rows.push_back({to_numbered_san(line.position(), move), to_string(rating),
                            format_centipawns(centipawns),
                            options_.start ? line.to_san() : format_line(line)});
        if (!expansion.moves.empty()) print_table(rows, "<<><");
        if (expansion.moves.size() > kMaxListedCount)
            fmt::print("... and {} more\n", format_integer(expansion.moves.size() - kMaxListedCount));
        fmt::print("{} added\n{} searched, {} reused; {}\n", format_count(expansion.moves.size(), "move"),
                   format_count(expansion.searched_count, "position"), format_integer(expansion.reused_count),
                   to_string(expansion.run_statistics));
    }

    ExpandBookOptions options_;
    PositionArguments position_;
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
    bool json_ = false;
};

}  // namespace

Subcommand make_expand_subcommand() {
    return {"expand", "Add an engine's moves where games leave the book",
            "expand my.book --engine stockfish --positions 500", std::make_unique<ExpandCommand>()};
}

}  // namespace bookctl
