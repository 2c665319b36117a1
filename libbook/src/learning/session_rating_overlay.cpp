#include "learning/session_rating_overlay.hpp"

#include "selection/learning_rules.hpp"

namespace book {

void SessionRatingOverlay::apply(Key key, std::span<Choice> choices,
                                 std::span<const MoveLearningState> states) const {
    for (const RatingDelta& delta : deltas_.at(key)) {
        if (Choice* choice = find_move(choices, delta.move)) {
            const int adjusted =
                choice->rating.hundredths() + delta.get_valid_hundredths(find_move(states, delta.move));
            choice->rating = clamp_learned_rating(choice->base, choice->source, adjusted);
        }
    }
}

SessionRatingOverlay::Update SessionRatingOverlay::prepare_update(
    Transaction& transaction, const LearnedGame& learned_game, std::span<const RatingChange> changes) const {
    Update update;
    if (learned_game.outcome == Outcome::draw) return update;
    const Game game = to_game(learned_game);
    int later_move_count = static_cast<int>(learned_game.credited_moves.size());
    for (const auto& [ply, base, source] : learned_game.credited_moves) {
        const Key key = game.keys()[ply];
        const Move move = learned_game.moves[ply];
        const std::vector<MoveLearningState> states = transaction.store().get<Table::learning>(key);
        const MoveLearningState& state = *find_move(states, move);
        const Rating stored_rating =
            clamp_learned_rating(base, source, base.hundredths() + state.rating_delta);
        const auto change = std::ranges::find(changes, ply, &RatingChange::ply);
        const Rating previous_stored_rating = change == changes.end() ? stored_rating : change->before;

        const RatingDelta* existing = contains(key) ? find_move(deltas_.at(key), move) : nullptr;
        RatingDelta delta = existing != nullptr ? *existing : RatingDelta{};
        ++delta.game_count;  // The stored count now includes this game.
        const Rating before = clamp_learned_rating(
            base, source, previous_stored_rating.hundredths() + delta.get_valid_hundredths(&state));
        const int step = get_signed_step(learned_game.outcome,
                                         scale_session_step(compute_rating_step(--later_move_count)));
        const Rating after = clamp_learned_rating(base, source, before.hundredths() + step);
        update.emplace_back(key, RatingDelta{move, after.hundredths() - stored_rating.hundredths(),
                                             state.reset_game_id, state.results.games()});
    }
    return update;
}

void SessionRatingOverlay::commit_update(const Update& update) {
    for (const auto& [key, delta] : update) find_or_insert_move(deltas_[key], delta.move) = delta;
}

}  // namespace book
