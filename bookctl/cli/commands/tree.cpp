#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_report.hpp"
#include "cli/json_list_printer.hpp"
#include "cli/output.hpp"
#include "cli/root_hint.hpp"
#include "operations/json/tree_json.hpp"

namespace bookctl {
namespace {

class TreeCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        position_.declare(registry);
        declare_selection(registry, options_.settings);
        registry.add_number_option("--plies,--depth", options_.max_plies, 1, book::ImportedGame::kMaxPlies,
                                   "Maximum depth in plies (4; unlimited with --min-chance)");
        registry.add_option("--min-chance", "P", "Omit lines with a lower probability, such as 0.02 or 2%",
                            [this](const std::string& value) {
                                options_.min_probability = OptionRegistry::parse_fraction(value);
                            });
        registry.add_flag("--all", options_.include_all_moves, "Include moves that do not qualify");
        registry.add_number_option("--limit", options_.max_node_count, 1, INT64_MAX,
                                   "Maximum number of moves to list (" + format_integer(kDefaultLimit) + ")");
        declare_filter(registry, options_.games.filter);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        options_.line = position_.parse_game(options_.games.filter.variant);
        JsonListPrinter nodes("nodes");
        nodes.set_leading_fields({{"fen", options_.line.position().fen()}});
        options_.on_node = [&](const book::TreeNode& node, const std::optional<book::OpeningName>& opening) {
            json_ ? nodes.print_element(to_json(node, opening)) : print_node(node, opening);
        };
        book::LayeredBook layered_book = open_layers_for_probing(book_paths_);
        print_archive_member(layered_book, book_paths_.path);
        const TreeResult result = list_tree(layered_book, options_);
        print_warnings(result.warnings);
        if (json_) nodes.finish({{"truncated", result.is_truncated}});
        if (result.is_truncated) {
            print_to_stderr(
                "Stopped after {}. Raise --limit, or narrow the tree with --at, --plies or --min-chance.\n",
                format_count(result.node_count, "move"));
        }
        if (result.node_count > 0) return ExitCode::success;
        print_to_stderr("No line continues from here. --all includes the moves that do not qualify.\n");
        print_root_hint(book_paths_, options_.line);
        return ExitCode::no_result;
    }

private:
    static constexpr std::uint64_t kDefaultLimit = 250'000;

    static void print_node(const book::TreeNode& node, const std::optional<book::OpeningName>& opening) {
        fmt::print("{:{}}{}  {}  {}{}{}\n", "", 2 * node.depth, to_numbered_san(node.before, node.step.move),
                   node.step.rating ? to_string(*node.step.rating) : "(not in the book)",
                   format_probability(node.chance), opening ? "  " + format_opening(opening) : "",
                   node.transposes_to.empty() ? "" : "  transposes to " + node.transposes_to);
    }

    BookPaths book_paths_;
    PositionArguments position_;
    TreeOptions options_{.max_node_count = kDefaultLimit};
    bool json_ = false;
};

}  // namespace

Subcommand make_tree_subcommand() {
    return {"tree", "List the lines from a position", "tree my.book --at \"1.e4 c5\" --min-chance 2%",
            std::make_unique<TreeCommand>()};
}

}  // namespace bookctl
