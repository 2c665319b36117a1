#include "editing/merge_learned_games.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "learning/learning.hpp"

namespace book {
namespace {

/// True if `stored` is a copy of the record `live_game`, or one of the two has replaced the other.
/// Precondition: both have the same `learned_time`, which copies and replacements preserve.
bool is_same_game(const LearnedGame& stored, const LearnedGame& live_game) {
    if (stored.side != live_game.side || stored.fen != live_game.fen) return false;
    if (stored.live_ply_count > 0 || stored.is_provisional != live_game.is_provisional) {
        const auto [stored_end, live_end] = std::ranges::mismatch(stored.moves, live_game.moves);
        return stored_end == stored.moves.end() || live_end == live_game.moves.end();
    }
    // Format version 1 has no report time.
    const bool has_same_report_time = stored.report_time_ms == live_game.report_time_ms ||
                                      stored.report_time_ms == 0 || live_game.report_time_ms == 0;
    return stored.is_live() && has_same_report_time && stored.outcome == live_game.outcome &&
           stored.moves == live_game.moves;
}

/// Removes each of `live_games` that matches a different record of `store`.
void erase_stored_games(std::vector<LearnedGame>& live_games, Store& store) {
    if (live_games.empty()) return;
    std::multimap<std::int64_t, LearnedGame> stored_by_time;
    for (Cursor<Table::learned_games> cursor(store); cursor.next();) {
        const LearnedGame game = cursor.get_record();
        stored_by_time.emplace(game.learned_time, game);
    }
    std::erase_if(live_games, [&](const LearnedGame& live_game) {
        const auto [first, last] = stored_by_time.equal_range(live_game.learned_time);
        const auto found =
            std::find_if(first, last, [&](const auto& item) { return is_same_game(item.second, live_game); });
        if (found == last) return false;
        stored_by_time.erase(found);
        return true;
    });
}

}  // namespace

void merge_learned_games(Transaction& transaction, LayeredBook& output, std::span<Store* const> sources) {
    // Live games go first, so that a file's record of the same game replaces them.
    std::vector<LearnedGame> file_games;
    for (Store* source : sources) {
        std::vector<LearnedGame> live_games;
        for (Cursor<Table::learned_games> cursor(*source); cursor.next();) {
            LearnedGame game = cursor.get_record();
            (game.is_live() ? live_games : file_games).push_back(std::move(game));
        }
        erase_stored_games(live_games, output.top());
        learn_games(transaction, output, std::span<const LearnedGame>(live_games));
    }
    learn_games(transaction, output, std::span<const LearnedGame>(file_games));
}

}  // namespace book
