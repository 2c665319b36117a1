#include "book/chess/notation.hpp"
#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/import_report.hpp"
#include "cli/output.hpp"
#include "cli/text_options.hpp"
#include "operations/find_novelties.hpp"

namespace bookctl {
namespace {

class NoveltyCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        declare_book_paths(registry, book_paths_);
        registry.add_remaining_arguments("FILE", options_.inputs, "PGN files, as for import", 1);
        declare_filter(registry, options_.filter,
                       "The side that the book plays; its deviations are not gaps");
        registry.add_number_option("--gaps", options_.max_gap_count, 0, INT32_MAX,
                                   "Number of most frequent gaps to list (10)");
        registry.add_flag("--summary", summary_only_, "List only the gaps, not each game");
        registry.add_flag("--all-faults", diagnostics_.print_all, "List every skipped game");
        declare_text_options(registry, text_options_);
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        options_.inputs.set_text_options(text_options_);
        Json games = Json::array();
        if (!summary_only_) {
            options_.on_game = [&](const GameNovelty& game) {
                json_ ? games.push_back(make_game_json(game)) : print_game(game);
            };
        }
        options_.on_diagnostic = diagnostics_.make_handler("game skipped");
        book::LayeredBook layered_book = open_layered_book(book_paths_);
        const NoveltyResult result = find_novelties(layered_book, options_);
        diagnostics_.print_omitted_count();
        print_filter_warnings(result.filter_report);
        json_ ? render_json(result, games) : render_text(result);
        return ExitCode::success;
    }

private:
    static Json make_game_json(const GameNovelty& game) {
        Json json = {{"game", game.game_number},
                     {"white", game.player_names[0]},
                     {"black", game.player_names[1]},
                     {"novelty", nullptr}};
        if (!game.novelty) return json;
        const NoveltyDetails& novelty = *game.novelty;
        const book::Position& position = novelty.line.position();
        Json book_moves = Json::array();
        for (const book::BookMove& move : novelty.book_moves)
            book_moves.push_back({{"san", to_san(position, move.move)}, {"rating", to_json(move.rating)}});
        json["novelty"] = {{"ply", novelty.line.moves().size() + 1},
                           {"move", to_numbered_san(position, novelty.move)},
                           {"side", to_string(position.side_to_move())},
                           {"player", game.player_names[book::index(position.side_to_move())]},
                           {"fen", position.fen()},
                           {"opening", to_json(novelty.opening)},
                           {"book", book_moves},
                           {"deviation", novelty.is_deviation},
                           {"came_back_with", novelty.return_move ? Json(*novelty.return_move) : Json()}};
        return json;
    }

    static void print_game(const GameNovelty& game) {
        const auto format_player = [&](book::Color side) {
            const std::string& name = game.player_names[book::index(side)];
            return name.empty() ? "?" : strip_control_characters(name);
        };
        fmt::print("Game {}, {} - {}: ", game.game_number, format_player(book::Color::white),
                   format_player(book::Color::black));
        if (!game.novelty) return fmt::print("ended within the book\n");
        const NoveltyDetails& novelty = *game.novelty;
        const book::Position& position = novelty.line.position();
        std::string book_moves;
        for (const book::BookMove& move : novelty.book_moves)
            book_moves += fmt::format(" {}={}", to_san(position, move.move), to_string(move.rating));
        fmt::print("{} by {} ({}); the book has{}; {}{}\n", to_numbered_san(position, novelty.move),
                   format_player(position.side_to_move()), to_string(position.side_to_move()),
                   book_moves.empty() ? " no move there" : book_moves,
                   novelty.return_move ? "came back with " + *novelty.return_move : "never came back",
                   format_opening_suffix(novelty.opening));
    }

    void render_json(const NoveltyResult& result, const Json& games) const {
        Json gaps = Json::array();
        for (const auto& [gap, opening] : result.gaps) {
            gaps.push_back({{"games", gap.game_count},
                            {"move", to_numbered_san(gap.line.position(), gap.move)},
                            {"line", format_line(gap.line)},
                            {"fen", gap.line.position().fen()},
                            {"opening", to_json(opening)}});
        }
        print_json({{"games", games},
                    {"followed", result.game_count},
                    {"left", result.novelty_count},
                    {"deviations", result.deviation_count},
                    {"skipped", diagnostics_.count()},
                    {"gaps", gaps}});
    }

    void render_text(const NoveltyResult& result) const {
        const std::string deviations = result.deviation_count == 0
                                           ? ""
                                           : fmt::format(", {} by a deviation of the book's own side",
                                                         format_integer(result.deviation_count));
        fmt::print("{}{} of {} left the book{}.{}\n", summary_only_ ? "" : "\n",
                   format_integer(result.novelty_count), format_count(result.game_count, "game"), deviations,
                   result.gaps.empty() ? "" : " Most frequent gaps:");
        for (const auto& [gap, opening] : result.gaps) {
            fmt::print("{:>7}  {}{}{}\n", format_integer(gap.game_count),
                       to_numbered_san(gap.line.position(), gap.move), format_line_suffix(gap.line),
                       format_opening_suffix(opening));
        }
    }

    BookPaths book_paths_;
    NoveltyOptions options_;
    formats::TextOptions text_options_;
    DiagnosticPrinter diagnostics_;
    bool summary_only_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_novelty_subcommand() {
    return {"novelty", "Find where games left the book", "novelty my.book games.pgn",
            std::make_unique<NoveltyCommand>()};
}

}  // namespace bookctl
