#include "cli/arguments.hpp"
#include "cli/commands/registry.hpp"
#include "cli/output.hpp"
#include "operations/read_log.hpp"

namespace bookctl {
namespace {

class LogCommand final : public Command {
public:
    void declare(OptionRegistry& registry) override {
        registry.add_path_argument("BOOK", path_, "The book");
        registry.add_flag("--games", list_games_, "List the learned games instead of the commands");
        declare_json(registry, json_);
    }

    ExitCode run(const std::string& /*command_line*/) override {
        if (list_games_) {
            json_ ? render_games_json() : list_learned_games(path_, print_game);
        } else {
            const std::vector<book::HistoryEntry> history = read_log(path_);
            json_ ? render_json(history) : render_text(history);
        }
        return ExitCode::success;
    }

private:
    static void render_json(std::span<const book::HistoryEntry> history) {
        Json entries = Json::array();
        for (const auto& [entry, live_game_count] : history) {
            entries.push_back({{"time", entry.time},
                               {"command", entry.command},
                               {"summary", entry.summary},
                               {"undone", entry.state == book::LogEntry::State::undone},
                               {"live_games", live_game_count}});
        }
        print_json({{"log", entries}});
    }

    static void render_text(std::span<const book::HistoryEntry> history) {
        for (const auto& [entry, live_game_count] : history) {
            fmt::print("{}  {}{}{}\n", format_local_time(entry.time),
                       live_game_count > 0 ? "" : strip_control_characters(entry.command) + ": ",
                       strip_control_characters(entry.summary),
                       entry.state == book::LogEntry::State::undone ? " (undone)" : "");
        }
    }

    void render_games_json() const {
        Json games = Json::array();
        list_learned_games(path_, [&](const book::LearnedGame& game, const book::Game& line) {
            games.push_back({{"time", game.learned_time},
                             {"side", to_string(game.side)},
                             {"outcome", format_outcome(game.outcome)},
                             {"live", game.is_live()},
                             {"line", line.to_san()}});
        });
        print_json({{"games", games}});
    }

    static void print_game(const book::LearnedGame& game, const book::Game& line) {
        fmt::print("{}  {}  {:4}  {}\n", format_local_time(game.learned_time), to_string(game.side),
                   format_outcome(game.outcome), line.moves().empty() ? "(no book move)" : line.to_san());
    }

    std::filesystem::path path_;
    bool list_games_ = false;
    bool json_ = false;
};

}  // namespace

Subcommand make_log_subcommand() {
    return {"log", "List the changes to a book, oldest first", "log my.book", std::make_unique<LogCommand>()};
}

}  // namespace bookctl
