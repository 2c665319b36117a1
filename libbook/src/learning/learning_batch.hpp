#pragma once

// Applies credited moves to the table `learning`. Every rule concerns a single position, so a batch sorts its
// moves by position and visits each page of the book once for any number of games.

#include <span>
#include <vector>

#include "learning/learning.hpp"

namespace book {

class LearningBatch {
public:
    /// One credited move. `game` and `choices` must outlive the batch.
    struct MoveUpdate {
        Key key;
        std::uint64_t game_id;
        LearnedGame* game;
        std::uint16_t ply;
        std::span<const Choice> choices{};  ///< With the stored learning. If empty, the batch looks them up.
    };

    void reserve(std::size_t move_count) { updates_.reserve(move_count); }
    /// For `apply`. Add moves in the order of their keys, and then of their game ids.
    void add_move(const MoveUpdate& update) { updates_.push_back(update); }
    /// For `recompute`: adds the credited moves of `game` in the positions `sorted_keys`. Returns false if
    /// there are none. Add games in the order of their ids.
    bool add_game(std::uint64_t id, LearnedGame& game, std::span<const Key> sorted_keys);

    /// Applies the moves on top of the stored learning. Returns the changes, without `game_index` and `ply`.
    std::vector<RatingChange> apply(Transaction& transaction, LayeredBook& layered_book);
    /// Like `apply`, but first resets the positions `sorted_keys`, which must include those of all moves. The
    /// games with an id above `after_id` get the current bases in their `credited_moves`.
    std::vector<RatingChange> recompute(Transaction& transaction, LayeredBook& layered_book,
                                        std::span<const Key> sorted_keys, std::uint64_t after_id);

private:
    std::vector<RatingChange> update_positions(Transaction& transaction, LayeredBook& layered_book,
                                               std::span<const Key> sorted_keys,
                                               std::optional<std::uint64_t> after_id);

    std::vector<MoveUpdate> updates_;
};

/// Applies the credited move of `game` at `ply` to its position's `states`; `choices` are the position's
/// moves. Both learning and every replay go through this function. Returns false if a later base has cleared
/// the game's effect on the move.
bool apply_credited_move(std::vector<MoveLearningState>& states, std::span<const Choice> choices,
                         std::uint64_t game_id, const LearnedGame& game, std::uint16_t ply);

/// Resets a position's `states` to before the first game, except for each `reset_game_id`.
void clear_game_effects(std::vector<MoveLearningState>& states);

/// Recomputes the learning of the positions `sorted_keys` from all stored games. The games with an id above
/// `after_id` are applied to the current bases, which their records then store; the others to their stored
/// bases. Returns the changes, as `LearningBatch::apply` does.
std::vector<RatingChange> replay_learned_games(Transaction& transaction, LayeredBook& layered_book,
                                               std::span<const Key> sorted_keys, std::uint64_t after_id);

}  // namespace book
