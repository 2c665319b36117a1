#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/json_list_printer.hpp"
#include "cli/output.hpp"
#include "operations/diff_books.hpp"

namespace bookctl {
namespace {

class DiffCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("A", first_path_, "The first book");
        registry.add_path_argument("B", second_path_, "The second book");
        registry.add_number_option("--limit", options_.max_listed_count, 0, INT64_MAX,
                                   "Maximum number of differences to list (100)");
        registry.add_flag("--all", list_all_, "List all differences");
        declare_memory_limit(registry, options_.memory);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        if (list_all_) options_.max_listed_count = SIZE_MAX;
        JsonListPrinter differences("differences");
        options_.on_counts = [&](const formats::DifferenceCounts& counts) {
            differences.set_leading_fields({{"only_a", counts.only_first_count},
                                            {"only_b", counts.only_second_count},
                                            {"rated_differently", counts.rating_difference_count}});
        };
        options_.on_difference = [&](const DifferenceDetails& details) {
            json_ ? differences.print_element(make_difference_json(details)) : print_difference(details);
        };
        book::LayeredBook first = open_layered_book({first_path_});
        book::LayeredBook second = open_layered_book({second_path_});
        const DiffResult result = diff_books(first, second, options_);
        json_ ? differences.finish() : render_text(result);
        return result.counts.total() == 0 ? ExitCode::success : ExitCode::no_result;
    }

private:
    static std::string format_move(const DifferenceDetails& details) {
        const book::Move move = details.difference.move;
        return details.line ? to_numbered_san(details.line->position(), move) : to_coordinates(move);
    }

    static Json make_difference_json(const DifferenceDetails& details) {
        const auto& [difference, line, opening] = details;
        return {{"move", format_move(details)},
                {"a", to_json(difference.first)},
                {"b", to_json(difference.second)},
                {"key", to_hex(difference.key)},
                {"line", line ? Json(format_line(*line)) : Json()},
                {"opening", to_json(opening)}};
    }

    static void print_difference(const DifferenceDetails& details) {
        const auto& [difference, line, opening] = details;
        const std::string marker = !difference.second  ? colorize("-", TerminalColor::red)
                                   : !difference.first ? colorize("+", TerminalColor::green)
                                                       : colorize("~", TerminalColor::yellow);
        fmt::print("{} {}  {} → {}{}{}\n", marker, format_move(details), format_rating(difference.first),
                   format_rating(difference.second),
                   line ? format_line_suffix(*line) : "  at key " + to_hex(difference.key),
                   format_opening_suffix(opening));
    }

    void render_text(const DiffResult& result) const {
        if (result.counts.total() == 0) return fmt::print("The books have the same moves and ratings.\n");
        print_truncation_notice(result.counts.total() - result.listed_count, "--all");
        fmt::print("{} only in {} (-), {} only in {} (+), {} rated differently (~)\n",
                   format_count(result.counts.only_first_count, "move"), first_path_.string(),
                   format_integer(result.counts.only_second_count), second_path_.string(),
                   format_integer(result.counts.rating_difference_count));
    }

    std::filesystem::path first_path_;
    std::filesystem::path second_path_;
    DiffOptions options_;
    bool list_all_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_diff_subcommand() {
    return {"diff", "Compare the moves and ratings of two books", "diff mine.book rival.bin",
            std::make_unique<DiffCommand>()};
}

}  // namespace bookctl
