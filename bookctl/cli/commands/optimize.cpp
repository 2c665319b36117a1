#include <cmath>
#include <memory>

#include "base/number.hpp"
#include "base/quote.hpp"
#include "cli/commands/registry.hpp"
#include "cli/engine_options.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "operations/optimize_book.hpp"

namespace bookctl {
namespace {

class OptimizeCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", options_.path, "The book");
        declare_engine_job(registry, options_.job);
        declare_search_limits(registry, options_.search_limits, "Nodes of a position's first search",
                              "searches");
        registry.add_text_option("--against", "BOOK", "The opponent's book (the games of BOOK)",
                                 options_.opponent_path);
        declare_model(registry, options_.model,
                      "Predict the opponent's replies with this model where games are missing");
        registry.add_option(
            "--variety", "BITS", "The variety to keep in the book's own moves (up to 7)",
            [this](const std::string& text) {
                const std::optional<double> bits = book::parse_number<double>(text);
                if (!bits || std::isnan(*bits) || *bits < 0 || *bits > kMaxVariety)
                    throw_usage_error(fmt::format("--variety must be a number from 0 to {}, got {}",
                                                  kMaxVariety, book::quote(text)));
                options_.rules.variety = bits;
            });
        registry.add_number_option("--risk", options_.rules.max_risk, 0, 10'000,
                                   "Maximum loss of a move against the best replies, in centipawns (50)");
        registry.add_number_option("--plies", options_.rules.max_plies, 1, book::ImportedGame::kMaxPlies,
                                   "Maximum ply of a rated move (40)");
        position_.declare(registry);
        declare_variant(registry, options_.variant,
                        "Only this variant; chess960 covers all 960 starting positions");
        declare_side(registry, options_.rules.side, "Optimize only this side's moves");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& command_line) override {
        require_engine(options_.job.engine);
        if (position_.is_set()) options_.start = position_.parse_game(options_.variant);
        options_.command = command_line;
        const auto status = std::make_shared<std::string>();
        options_.on_gain = [status](double centipawns) { *status = fmt::format("{:+.1f} cp", centipawns); };
        options_.job.make_progress_callback = [status] {
            return make_interruptible_progress("Optimizing", "searches", false, status);
        };
        const OptimizeBookResult result = optimize_book(options_);
        json_ ? print_as_json(result) : print_as_text(result);
        return ExitCode::success;
    }

private:
    static constexpr double kMaxVariety = 100;

    static Json make_result_json(const ExpectedResult& result) {
        return {{"score", round_fraction(result.centipawns)}, {"variety", round_fraction(result.bits)}};
    }

    static void print_as_json(const OptimizeBookResult& result) {
        const auto& [searches, ratings, before, after] = result;
        const auto& [scored_count, extended_count, deepened_count, widened_count] = searches.counts;
        print_json({{"searched", searches.get_search_count()},
                    {"scored", scored_count},
                    {"extended", extended_count},
                    {"deepened", deepened_count},
                    {"widened", widened_count},
                    {"reused", searches.reused_count},
                    {"nodes", searches.total_nodes},
                    {"seconds", searches.run_statistics.seconds},
                    {"busy", round_fraction(searches.run_statistics.utilization)},
                    {"added", ratings.added_count},
                    {"rerated", ratings.rerated_count},
                    {"before", make_result_json(before)},
                    {"after", make_result_json(after)},
                    {"gain", round_fraction(after.centipawns - before.centipawns)}});
    }

    static void print_as_text(const OptimizeBookResult& result) {
        const auto& [searches, ratings, before, after] = result;
        const auto& [scored_count, extended_count, deepened_count, widened_count] = searches.counts;
        fmt::print("Expected score: {:+.1f} centipawns, was {:+.1f} (gain {:+.1f})\n", after.centipawns,
                   before.centipawns, after.centipawns - before.centipawns);
        fmt::print("Variety: {:.1f} bits, was {:.1f}\n", after.bits, before.bits);
        if (after.centipawns < before.centipawns) {
            fmt::print(
                "The score is lower because variety and --risk have a cost, and because leaving the book "
                "counts as "
                "perfect play\n");
        }
        fmt::print("{} added, {} rerated\n", format_count(ratings.added_count, "move"),
                   format_integer(ratings.rerated_count));
        fmt::print("{} scored, {} extended, {} deepened, {} widened, {} reused; {}\n",
                   format_count(scored_count, "position"), format_integer(extended_count),
                   format_integer(deepened_count), format_integer(widened_count),
                   format_integer(searches.reused_count), to_string(searches.run_statistics));
    }

    OptimizeBookOptions options_;
    PositionArguments position_;
    bool json_ = false;
};

}  // namespace

Subcommand make_optimize_subcommand() {
    return {"optimize", "Search, extend and rate a book within a budget",
            "optimize my.book --engine stockfish --time 1800", std::make_unique<OptimizeCommand>()};
}

}  // namespace bookctl
