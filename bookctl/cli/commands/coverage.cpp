#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/json/coverage_json.hpp"
#include "operations/measure_coverage.hpp"

namespace bookctl {
namespace {

class CoverageCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        registry.add_text_option("--against", "BOOK",
                                 "The book whose games give the opponent's moves; required", reference_path_);
        position_.declare(registry);
        declare_selection(registry, options_.rules.settings);
        registry.add_number_option("--plies", options_.rules.target_ply, 1, book::ImportedGame::kMaxPlies,
                                   "Follow games to this ply; a line that ends earlier has gaps");
        registry.add_number_option("--gaps", max_gap_count_, 0, INT32_MAX,
                                   "Number of gaps to list (20; all with --json)");
        declare_filter(registry, options_.games.filter, "The repertoire's side; required");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        const std::optional<book::Color> side = formats::get_only_color(options_.games.filter.sides);
        if (!side) throw_usage_error("name the repertoire's side with --side white or --side black");
        if (!reference_path_) throw_usage_error("name the book of the opponent's games with --against BOOK");
        CoverageRules& rules = options_.rules;
        rules.side = *side;
        rules.line = position_.parse_game();
        rules.max_gap_count = max_gap_count_.value_or(json_ ? SIZE_MAX : rules.max_gap_count);
        book::LayeredBook repertoire = open_layered_book(book_paths_);
        book::LayeredBook reference = open_layered_book({*reference_path_});
        const CoverageResult result = measure_coverage(repertoire, reference, options_);
        print_warnings(result.warnings);
        json_ ? print_json(to_json(result)) : render_text(result);
        return ExitCode::success;
    }

private:
    static std::string format_share(double share) { return fmt::format("{:.1f}%", 100 * share); }

    /// Prints one row for each move of the opponent, because the repertoire's own moves lose no game.
    void print_depths(const Coverage& coverage) const {
        constexpr std::size_t kMaxRowCount = 30;
        constexpr double kMinShare = 0.005;
        constexpr int kBarWidth = 24;
        std::vector<std::vector<std::string>> rows = {{"Move", "In repertoire", "", "Gaps so far"}};
        for (const DepthShare& depth : coverage.depths) {
            const bool is_white_move = depth.ply % 2 == 1;
            if (is_white_move == (options_.rules.side == book::Color::white)) continue;
            rows.push_back({fmt::format("{}{}", (depth.ply + 1) / 2, is_white_move ? "." : "..."),
                            format_share(depth.share), format_bar(depth.share, kBarWidth),
                            format_share(depth.gap_share)});
            if (depth.share < kMinShare || rows.size() > kMaxRowCount) break;
        }
        if (rows.size() == 1) return;
        fmt::print("\n");
        print_table(rows, ">><>");
    }

    static void print_gaps(const Coverage& coverage) {
        if (coverage.gaps.empty()) return;
        std::vector<std::vector<std::string>> rows = {{"Probability", "Games", "Missing reply"}};
        for (const CoverageGap& gap : coverage.gaps) {
            rows.push_back({format_probability(gap.probability),
                            gap.game_count == 0 ? "" : format_integer(gap.game_count),
                            to_numbered_san(gap.line.position(), gap.move) + format_line_suffix(gap.line) +
                                format_opening_suffix(gap.opening)});
        }
        fmt::print("\n");
        print_table(rows, ">><");
        print_truncation_notice(coverage.gap_count - coverage.gaps.size(), "--gaps N");
    }

    static void print_line_ends(const Coverage& coverage) {
        if (coverage.line_ends.empty()) return;
        std::vector<std::vector<std::string>> rows = {{"Probability", "End of line"}};
        for (const LineEnd& end : coverage.line_ends)
            rows.push_back({format_probability(end.probability), format_line(end.line)});
        fmt::print("\n");
        print_table(rows, "><");
    }

    void render_text(const Coverage& coverage) const {
        fmt::print("Coverage {}, with {}.\n", format_share(coverage.coverage),
                   format_count(coverage.gap_count, "gap"));
        if (coverage.ended_share > 0)
            fmt::print("{} of the games reach the end of a line.\n", format_share(coverage.ended_share));
        if (coverage.unknown_share > 0) {
            fmt::print("{} reach a position without games in {}, and count as covered.\n",
                       format_share(coverage.unknown_share), reference_path_.value_or("").string());
        }
        print_depths(coverage);
        print_gaps(coverage);
        print_line_ends(coverage);
    }

    BookPaths book_paths_;
    std::optional<std::filesystem::path> reference_path_;
    PositionArguments position_;
    CoverageOptions options_;
    std::optional<std::size_t> max_gap_count_;
    bool json_ = false;
};

}  // namespace

Subcommand make_coverage_subcommand() {
    return {"coverage", "Find the replies that a repertoire lacks",
            "coverage my.book --side white --against masters.book", std::make_unique<CoverageCommand>()};
}

}  // namespace bookctl
