#include "operations/read_log.hpp"

#include "learning/learning.hpp"
#include "operations/number_format.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

std::vector<book::HistoryEntry> read_log(const std::filesystem::path& path) {
    book::Store store = open_book(path, book::Store::Access::read);
    std::vector<book::HistoryEntry> history = read_history(store);
    for (auto& [log_entry, live_game_count] : history) {
        if (live_game_count > 0) log_entry.summary = format_count(live_game_count, "game") + " learned live";
    }
    return history;
}

void list_learned_games(const std::filesystem::path& path, const LearnedGameCallback& on_game) {
    book::Store store = open_book(path, book::Store::Access::read);
    for (book::Cursor<book::Table::learned_games> cursor(store); cursor.next();) {
        const book::LearnedGame game = cursor.get_record();
        if (!game.is_counted()) continue;
        on_game(game, to_game(game, game.credited_moves.empty() ? 0 : game.credited_moves.back().ply + 1U));
    }
}

}  // namespace bookctl
