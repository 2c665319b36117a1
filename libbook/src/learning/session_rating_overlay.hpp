#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "learning/learning.hpp"

namespace book {

/// The differences between one handle's ratings and the stored ones. They arise because the handle that
/// learns a game applies a larger step than the file stores; see `scale_session_step`.
class SessionRatingOverlay {
    struct RatingDelta;

public:
    using Update = std::vector<std::pair<Key, RatingDelta>>;

    [[nodiscard]] bool contains(Key key) const { return !deltas_.empty() && deltas_.contains(key); }
    /// Adds the deltas of the position `key` to `choices`. `states` are its stored learning.
    /// Precondition: the overlay contains `key`.
    void apply(Key key, std::span<Choice> choices, std::span<const MoveLearningState> states) const;

    /// Computes the deltas after `game`, which `transaction` has just learned with the rating `changes`.
    [[nodiscard]] Update prepare_update(Transaction& transaction, const LearnedGame& game,
                                        std::span<const RatingChange> changes) const;
    /// Stores `update`. Call it once the transaction has committed.
    void commit_update(const Update& update);

private:
    struct RatingDelta {
        Move move{};
        int hundredths = 0;
        // These identify the stored state. The delta expires when that is cleared or loses games.
        std::uint64_t reset_game_id = 0;
        std::uint64_t game_count = 0;

        [[nodiscard]] int get_valid_hundredths(const MoveLearningState* state) const noexcept {
            const bool is_valid = state != nullptr && state->reset_game_id == reset_game_id &&
                                  state->results.games() >= game_count;
            return is_valid ? hundredths : 0;
        }
    };

    std::unordered_map<Key, std::vector<RatingDelta>> deltas_;
};

}  // namespace book
