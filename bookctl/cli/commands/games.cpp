#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/json/games_json.hpp"

namespace bookctl {
namespace {

class GamesCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        position_.declare(registry);
        registry.add_choice_option("--sort", options_.order, formats::kGameOrderNames,
                                   "List the strongest (default) or the latest games first");
        registry.add_number_option("--limit", options_.limit, 0, INT64_MAX,
                                   "Maximum number of games; 0 for all (10)");
        registry.add_flag("--pgn", pgn_, "Print the whole games as PGN");
        declare_filter(registry, options_.games.filter);
        declare_json(registry, json_);
        registry.add_exclusion("--pgn", "--json");
    }

    ExitCode run(const std::string& /*command_line*/) override {
        formats::CallbackSink standard_output([](std::string_view text) { fmt::print("{}", text); });
        options_.line = position_.parse_game(options_.games.filter.variant);
        if (options_.limit == 0) options_.limit = SIZE_MAX;
        if (pgn_) options_.pgn_sink = &standard_output;
        book::LayeredBook layered_book = open_layered_book(book_paths_);
        const ListGamesResult result = list_games(layered_book, options_);
        print_warnings(result.warnings);
        if (json_) print_json(to_json(result));
        if (result.games.empty()) {
            print_to_stderr("No {} game continues from here.\n",
                            options_.games.filter.accepts_all_games() ? "stored" : "matching");
            return ExitCode::no_result;
        }
        if (!json_ && !pgn_) render_text(result);
        if (!json_ && result.games.size() < result.total_count) {
            print_to_stderr("{} of {}; --limit 0 lists all.\n", format_integer(result.games.size()),
                            format_count(result.total_count, "game"));
        }
        return ExitCode::success;
    }

private:
    static void render_text(const ListGamesResult& result) {
        const auto format_name = [](const std::string& name) {
            return name.empty() ? "?" : strip_control_characters(name);
        };
        std::vector<std::vector<std::string>> rows = {
            {"White", "Elo", "Black", "Elo", "Result", "Date", "Move"}};
        for (const formats::GameSummary& game : result.games) {
            rows.push_back({format_name(game.players[0]), format_optional(game.elos[0]),
                            format_name(game.players[1]), format_optional(game.elos[1]),
                            std::string(to_string(game.result)), game.date,
                            to_san(result.position, game.move)});
        }
        print_table(rows, "<><><<<");
    }

    BookPaths book_paths_;
    PositionArguments position_;
    ListGamesOptions options_;
    bool pgn_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_games_subcommand() {
    return {"games", "List the stored games of a position",
            "games my.book --at \"1.e4 c5\" --since 2020 --pgn", std::make_unique<GamesCommand>()};
}

}  // namespace bookctl
