#include "learning/learning_batch.hpp"

#include <cassert>
#include <deque>

#include "base/key_sort.hpp"
#include "selection/bayes.hpp"
#include "selection/king_step.hpp"
#include "selection/learning_rules.hpp"

namespace book {
namespace {

template <class Record>
auto find_credited_move(Record& game, std::uint16_t ply) {
    const auto found =
        std::ranges::lower_bound(game.credited_moves, ply, {}, &LearnedGame::CreditedMove::ply);
    assert(found != game.credited_moves.end() && found->ply == ply);
    return found;
}

void refresh_base(LearnedGame& game, std::uint16_t ply, std::span<const Choice> choices) {
    // The base may have come from a lower layer that is not open now; the recorded one then stays.
    const Choice* choice = find_move(choices, game.moves[ply]);
    if (choice != nullptr && !is_placeholder(choice->source))
        *find_credited_move(game, ply) = {ply, choice->base, choice->source};
}

/// A suspension under `cycle` depends on the other moves' bases at the time of each game, which are not
/// recorded. So if `replayed` has the same results as `stored`, it takes the stored suspensions.
void keep_suspensions(std::span<MoveLearningState> replayed, std::span<const MoveLearningState> stored) {
    const auto has_same_results = [](const MoveLearningState& a, const MoveLearningState& b) {
        return a.move == b.move && a.results == b.results;
    };
    if (!std::ranges::equal(replayed, stored, has_same_results)) return;
    for (std::size_t i = 0; i < replayed.size(); ++i) replayed[i].is_suspended = stored[i].is_suspended;
}

}  // namespace

bool LearningBatch::add_game(std::uint64_t id, LearnedGame& game, std::span<const Key> sorted_keys) {
    const auto old_size = std::ssize(updates_);
    const std::vector<Key> keys = get_credited_keys(game);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (std::ranges::binary_search(sorted_keys, keys[i]))
            updates_.push_back({keys[i], id, &game, game.credited_moves[i].ply});
    }
    return std::ssize(updates_) > old_size;
}

std::vector<RatingChange> LearningBatch::apply(Transaction& transaction, LayeredBook& layered_book) {
    assert(std::ranges::is_sorted(updates_, {}, &MoveUpdate::key));
    std::vector<Key> keys;
    for (const MoveUpdate& update : updates_) {
        if (keys.empty() || keys.back() != update.key) keys.push_back(update.key);
    }
    return update_positions(transaction, layered_book, keys, std::nullopt);
}

std::vector<RatingChange> LearningBatch::recompute(Transaction& transaction, LayeredBook& layered_book,
                                                   std::span<const Key> sorted_keys, std::uint64_t after_id) {
    sort_by_key(updates_);  // Stable, so a position's updates stay in the order of their games.
    return update_positions(transaction, layered_book, sorted_keys, after_id);
}

std::vector<RatingChange> LearningBatch::update_positions(Transaction& transaction, LayeredBook& layered_book,
                                                          std::span<const Key> sorted_keys,
                                                          std::optional<std::uint64_t> after_id) {
    const LayeredBook::ReadScope read_scope(layered_book);
    std::vector<RatingChange> changes;
    RecordBatch<Table::learning> records;
    std::vector<Choice> before;
    std::vector<Choice> after;
    std::vector<MoveLearningState> states;
    auto update = updates_.begin();
    for (const Key key : sorted_keys) {
        const bool has_update = update != updates_.end() && update->key == key;
        if (has_update && !update->choices.empty()) {
            after.assign(update->choices.begin(), update->choices.end());
        } else {
            to_choices(layered_book.find_entries(key).entries, after);
            if (has_update && has_possible_king_step(after))
                to_choices(layered_book.find_entries(to_game(*update->game, update->ply).position()).entries,
                           after);
        }
        transaction.store().get_view<Table::learning>(key).decode_into(states);
        before = after;
        apply_learning(before, states);

        if (after_id) {
            const std::vector<MoveLearningState> stored_states = states;
            clear_game_effects(states);
            for (; update != updates_.end() && update->key == key && update->game_id <= *after_id; ++update)
                apply_credited_move(states, before, update->game_id, *update->game, update->ply);
            keep_suspensions(states, stored_states);
        }
        for (; update != updates_.end() && update->key == key; ++update) {
            if (after_id) refresh_base(*update->game, update->ply, before);
            apply_credited_move(states, before, update->game_id, *update->game, update->ply);
        }
        records.add(key, states);

        apply_learning(after, states);
        for (std::size_t i = 0; i < after.size(); ++i) {
            if (after[i].rating != before[i].rating)
                changes.push_back({key, after[i].move, before[i].rating, after[i].rating});
        }
    }
    assert(update == updates_.end());
    transaction.put(records);
    return changes;
}

bool apply_credited_move(std::vector<MoveLearningState>& states, std::span<const Choice> choices,
                         std::uint64_t game_id, const LearnedGame& game, std::uint16_t ply) {
    const Move move = game.moves[ply];
    if (const MoveLearningState* state = find_move(states, move);
        state != nullptr && game_id <= state->reset_game_id) {
        decay_statistics(states);  // The game still decays the other moves' statistics.
        return false;
    }
    const auto credited = find_credited_move(game, ply);
    const auto later_move_count = static_cast<int>(game.credited_moves.end() - credited) - 1;
    record_outcome(states, make_choice(move, credited->base, credited->source), choices, game.outcome,
                   compute_rating_step(later_move_count), game.elo_gap);
    return true;
}

void clear_game_effects(std::vector<MoveLearningState>& states) {
    std::erase_if(states, [](const MoveLearningState& state) { return state.reset_game_id == 0; });
    for (MoveLearningState& state : states)
        state = {.move = state.move, .reset_game_id = state.reset_game_id, .results = {}};
}

std::vector<RatingChange> replay_learned_games(Transaction& transaction, LayeredBook& layered_book,
                                               std::span<const Key> sorted_keys, std::uint64_t after_id) {
    assert(std::ranges::adjacent_find(sorted_keys, std::greater_equal{}) == sorted_keys.end());
    if (sorted_keys.empty()) return {};
    LearningBatch batch;
    std::deque<std::pair<std::uint64_t, LearnedGame>> games;
    for (Cursor<Table::learned_games> cursor(layered_book.top()); cursor.next();) {
        auto& [id, game] = games.emplace_back(cursor.key(), cursor.get_record());
        if (!batch.add_game(id, game, sorted_keys)) games.pop_back();
    }
    std::vector<RatingChange> changes = batch.recompute(transaction, layered_book, sorted_keys, after_id);

    RecordBatch<Table::learned_games> records;
    for (const auto& [id, game] : games) {
        if (id > after_id) records.add(id, game);
    }
    transaction.put(records);
    return changes;
}

}  // namespace book
