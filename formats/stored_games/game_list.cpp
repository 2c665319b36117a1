#include "formats/stored_games/game_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "formats/stored_games/game_selection.hpp"

namespace formats {
namespace {

/// Keeps the first games in an order, in memory that is proportional to their number.
class GameRanking {
public:
    struct Candidate {
        std::pair<std::int64_t, std::int64_t> rank;
        book::GameId id;
        book::Move move;
    };

    GameRanking(GameSelection& selection, GameOrder order, std::size_t limit)
        : selection_(&selection), order_(order), limit_(limit) {}

    void add(book::GameId id, const book::GameAttributes& game, book::Move move) {
        constexpr std::size_t kMinExcessCount = 64;
        Candidate candidate{{std::int64_t{game.elos[0]} + game.elos[1], game.first_day}, id, move};
        if (order_ == GameOrder::date) std::swap(candidate.rank.first, candidate.rank.second);
        if (candidate.rank < min_rank_) return;
        candidates_.push_back(candidate);
        if (candidates_.size() / 2 > std::max(limit_, kMinExcessCount)) discard_excess();
    }

    std::vector<Candidate> take_sorted() && {
        discard_excess();
        return std::move(candidates_);
    }

private:
    void discard_excess() {
        // Ids depend on the scheduling of the import's threads, so they are the last criterion.
        const auto get_tie_breaker = [&](book::GameId id) {
            return std::tuple<const std::string&, const std::string&, std::int32_t, book::GameId>(
                selection_->get_player(id, book::Color::white),
                selection_->get_player(id, book::Color::black), selection_->get_attributes(id).ply_count, id);
        };
        std::ranges::sort(candidates_, [&](const Candidate& a, const Candidate& b) {
            return a.rank != b.rank ? a.rank > b.rank : get_tie_breaker(a.id) < get_tie_breaker(b.id);
        });
        if (candidates_.size() <= limit_) return;
        min_rank_ = candidates_[limit_].rank;
        candidates_.resize(limit_);
    }

    GameSelection* selection_;
    GameOrder order_;
    std::size_t limit_;
    std::pair<std::int64_t, std::int64_t> min_rank_{};
    std::vector<Candidate> candidates_;
};

/// Returns the date in the notation of PGN, with question marks for the fields that vary within its range.
std::string format_date_range(const book::GameAttributes& game) {
    if (game.first_day == 0) return {};
    const bool has_month = game.first_day / 100 == game.last_day / 100;
    return fmt::format("{}.{}.{}", game.get_year(),
                       has_month ? fmt::format("{:02}", game.first_day / 100 % 100) : "??",
                       game.first_day == game.last_day ? fmt::format("{:02}", game.first_day % 100) : "??");
}

GameSummary summarize_game(GameSelection& selection, book::GameId id, book::Move move) {
    const book::GameAttributes& game = selection.get_attributes(id);
    GameSummary summary{.id = id, .date = format_date_range(game), .result = game.result, .move = move};
    for (const book::Color color : {book::Color::white, book::Color::black}) {
        summary.players[book::index(color)] = selection.get_player(id, color);
        if (const int elo = game.elos[book::index(color)]; elo > 0) summary.elos[book::index(color)] = elo;
    }
    return summary;
}

}  // namespace

GameList find_games(GameSelection& selection, const book::Position& position, GameOrder order,
                    std::size_t limit) {
    GameList list;
    GameRanking ranking(selection, order, limit);
    // A game that returns to the position can have several moves in it.
    std::vector<bool> is_listed(selection.get_id_limit());
    for (const book::MoveEntry& entry : selection.store().get_entries(position.key())) {
        if (!position.is_legal(entry.move)) continue;
        selection.for_each_game(position.key(), entry,
                                [&](book::GameId id, const book::GameAttributes& game, book::Color /*side*/) {
                                    if (is_listed[id]) return;
                                    is_listed[id] = true;
                                    ++list.total_count;
                                    ranking.add(id, game, entry.move);
                                });
    }
    for (const GameRanking::Candidate& candidate : std::move(ranking).take_sorted())
        list.games.push_back(summarize_game(selection, candidate.id, candidate.move));
    return list;
}

}  // namespace formats
