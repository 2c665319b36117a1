#include "formats/stored_games/game_selection.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_set>

#include "formats/pgn/block_filter.hpp"

namespace formats {
namespace {

class StatisticsAccumulator {
public:
    void add(const book::GameAttributes& game, book::Color side) noexcept {
        // Results and missing ratings are unpredictable, so this avoids branches.
        const std::int64_t elo = game.elos[book::index(side)];
        const std::int64_t opponent_elo = game.elos[book::index(~side)];
        const bool is_rated = opponent_elo > 0 && game.result != book::Result::unknown;
        elo_sum_ += elo;
        elo_count_ += elo > 0 ? 1 : 0;
        opponent_elo_sum_ += is_rated ? opponent_elo : 0;
        last_day_ = std::max(last_day_, game.first_day);
        ++game_counts_[book::index(side)][book::index(game.result)][is_rated ? 1 : 0];
    }

    /// With `is_rated_only`, counts only the games with a result and a rated opponent.
    [[nodiscard]] book::Counts get_counts(bool is_rated_only = false) const noexcept {
        book::Counts counts;
        for (const book::Color side : {book::Color::white, book::Color::black}) {
            for (std::size_t result = 0; result <= book::index(book::Result::unknown); ++result) {
                const auto [unrated_count, rated_count] = game_counts_[book::index(side)][result];
                counts.add(outcome_for(side, static_cast<book::Result>(result)),
                           rated_count + (is_rated_only ? 0 : unrated_count));
            }
        }
        return counts;
    }

    [[nodiscard]] MoveStatistics get_statistics() const noexcept {
        MoveStatistics statistics{.performance = compute_performance()};
        if (elo_count_ > 0)
            statistics.average_elo = static_cast<int>((elo_sum_ + elo_count_ / 2) / elo_count_);
        if (last_day_ > 0) statistics.last_year = book::GameAttributes{.first_day = last_day_}.get_year();
        return statistics;
    }

private:
    /// Inverts Elo's logistic formula. The limit of the difference is that of FIDE's table.
    [[nodiscard]] std::optional<int> compute_performance() const noexcept {
        constexpr double kMaxDifference = 800;
        const book::Counts counts = get_counts(true);
        if (counts.games() == 0) return std::nullopt;
        const auto game_count = static_cast<double>(counts.games());
        const auto points = static_cast<double>(counts.half_points()) / 2;
        const double difference = 400 * (std::log10(points) - std::log10(game_count - points));
        return static_cast<int>(std::lround(static_cast<double>(opponent_elo_sum_) / game_count +
                                            std::clamp(difference, -kMaxDifference, kMaxDifference)));
    }

    std::int64_t elo_sum_ = 0;
    std::int64_t elo_count_ = 0;
    std::int64_t opponent_elo_sum_ = 0;
    std::int32_t last_day_ = 0;
    /// By side, by result, and by whether the game counts for the performance.
    std::array<std::array<std::array<std::uint32_t, 2>, 4>, 2> game_counts_{};
};

}  // namespace

GameSelection::GameSelection(book::Store& store, const GameQuery& query)
    : store_(&store),
      filter_(query.filter),
      columns_(query.cache != nullptr ? query.cache->get_columns(store)
                                      : std::make_shared<AttributeColumns>(store)),
      blocks_(columns_->block_count()),
      index_reader_(store) {}

const GameSelection::Block& GameSelection::load_block(std::uint32_t block_number) {
    if (block_number >= blocks_.size()) book::throw_decode_error();
    const book::AttributeBlock& block = columns_->get_block(*store_, block_number);
    StoredStrings strings{block.strings};
    if (!filter_.players.empty()) strings.name_keys = columns_->get_name_keys(*store_, block_number);
    return blocks_[block_number] = {true, block.rows, strings};
}

GameSelection::GameState GameSelection::compute_state(book::GameId id) {
    const Block& block = get_block(id / book::kGamesPerBlock);
    if (id % book::kGamesPerBlock >= block.rows.size()) return 0;  // A salvage has lost the game.
    const book::AttributeBlock::Row& row = get_row(id);
    return make_state(row.attributes, filter_.get_matching_sides(row, block.strings));
}

AttributeColumns::GameStates GameSelection::compute_all_states() {
    std::vector<GameState> states(get_id_limit());
    for (std::uint32_t block_number = 0; block_number < blocks_.size(); ++block_number) {
        const Block& block = get_block(block_number);
        const auto block_states =
            std::span(states).subspan(book::get_first_game_id(block_number), block.rows.size());
        match_stored_games(filter_, block.rows, block.strings, block_states);
        for (std::size_t i = 0; i < block_states.size(); ++i)
            block_states[i] = make_state(block.rows[i].attributes, block_states[i]);
    }
    return states;
}

void GameSelection::load_all_states() {
    if (states_owner_) return;
    states_owner_ = columns_->get_states(filter_, [this] { return compute_all_states(); });
    states_ = *states_owner_;
}

const std::string& GameSelection::get_player(book::GameId id, book::Color color) {
    return get_block(id / book::kGamesPerBlock).strings.texts[get_row(id).players[book::index(color)]];
}

GameSelection::MoveSummary GameSelection::summarize_move(book::Key key, const book::MoveEntry& entry) {
    constexpr std::uint64_t kMinCachedGameCount = 64;
    const book::Key move_key = make_move_key(key, entry.move);
    if (const auto cached = frequent_moves_.find(move_key); cached != frequent_moves_.end())
        return cached->second;
    StatisticsAccumulator accumulator;
    const bool is_complete = for_each_game(
        key, entry, [&](book::GameId /*id*/, const book::GameAttributes& game, book::Color side) {
            accumulator.add(game, side);
        });
    const MoveSummary summary{accumulator.get_counts(), accumulator.get_statistics(), is_complete};
    if (entry.counts.games() >= kMinCachedGameCount) frequent_moves_.emplace(move_key, summary);
    return summary;
}

void GameSelection::apply(book::Key key, std::vector<book::MoveEntry>& entries) {
    for (book::MoveEntry& entry : entries) {
        const MoveSummary summary = summarize_move(key, entry);
        if (!summary.is_complete) throw_unstored_counts_error(store_->name());
        entry.counts = summary.counts;
        entry.ratings.erase(book::Source::games);
    }
    std::erase_if(entries, [](const book::MoveEntry& entry) {
        return entry.ratings.empty() && entry.counts.games() == 0;
    });
    rate_by_counts(entries);
}

MoveStatistics GameSelection::get_statistics(book::Key key, const book::MoveEntry& entry) {
    const MoveSummary summary = summarize_move(key, entry);
    return summary.is_complete ? summary.statistics : MoveStatistics();
}

bool GameSelection::has_player(const PlayerName& name) {
    return std::ranges::any_of(
        std::views::iota(0U, columns_->block_count()), [&](std::uint32_t block_number) {
            return std::ranges::contains(columns_->get_name_keys(*store_, block_number), name.key);
        });
}

void GameSelection::search_players(std::span<const PlayerName> requested, PlayerSearch& search) {
    std::unordered_set<std::string_view> names;
    for (std::uint32_t block_number = 0; block_number < blocks_.size(); ++block_number) {
        const Block& block = get_block(block_number);
        for (const book::AttributeBlock::Row& row : block.rows)
            names.insert({block.strings.texts[row.players[0]], block.strings.texts[row.players[1]]});
    }
    for (const std::string_view name : names) search.add(requested, name);
}

GameSelections select_games(book::LayeredBook& layered_book, const GameQuery& query) {
    GameSelections selections;
    for (book::Store& store : layered_book.layers())
        selections.push_back(book::stores_games(store) ? std::make_unique<GameSelection>(store, query)
                                                       : nullptr);
    return selections;
}

void require_stored_games(book::LayeredBook& layered_book) {
    if (!stores_games(layered_book))
        throw GamesNotStoredError(layered_book.top().name() + " does not store its games");
}

}  // namespace formats
