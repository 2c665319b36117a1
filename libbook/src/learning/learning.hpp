#pragma once

// Learns and removes games in batches. Each `transaction` must be on the top layer of `layered_book`.

#include <optional>
#include <span>
#include <vector>

#include "book/chess/game.hpp"
#include "book/rating_change.hpp"
#include "book/settings.hpp"
#include "learning/game_report.hpp"
#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace book {

enum class CreditRule : std::uint8_t {
    playable,  ///< The moves that the book could have chosen, except for a forced opening.
    all,       ///< Every move that is in the book.
    keep,      ///< Only the moves that are credited already.
};

struct LearningRules {
    CreditRule credit = CreditRule::playable;
    Settings settings{};  ///< Decide which moves are playable.
    /// Learns games that were forgotten, and adds the moves that these rules credit to those learned before.
    bool again = false;
    /// The maximum number of threads that look up moves. They read the committed state, so a value above 1
    /// requires that the transaction has not changed `moves` or `learning`.
    std::size_t thread_count = 1;
};

struct LearningReport {
    std::size_t learned_count = 0;
    std::size_t duplicate_count = 0;        ///< Games that were already learned from a file.
    std::size_t live_duplicate_count = 0;   ///< Games that replaced an earlier report.
    std::size_t forgotten_count = 0;        ///< Games that the user has removed.
    std::size_t uncredited_move_count = 0;  ///< See `credit_moves`.
    std::vector<RatingChange> changes;      ///< The net change of each move's rating, sorted by ply.
};

/// Learns `reports` in order, and sets their `credited_moves`. A game counts once: a file's report replaces a
/// live one, and a later live report replaces a provisional one. Live reports are matched with the stored
/// games only, not with each other.
LearningReport learn_games(Transaction& transaction, LayeredBook& layered_book, std::span<GameReport> reports,
                           const LearningRules& rules = {});

/// Learns the `stored_games` of another book, with the moves that were credited there. Pass the live games in
/// a call before the others.
LearningReport learn_games(Transaction& transaction, LayeredBook& layered_book,
                           std::span<const LearnedGame> stored_games);

/// Matches the learned games that satisfy every condition that is set, so by default all.
struct LearnedGameFilter {
    std::optional<Key> position_key{};          ///< The game reached this position.
    std::optional<std::int64_t> since{};        ///< The game was played at or after this Unix time.
    std::optional<std::size_t> latest_count{};  ///< Limits the matches to this many of the latest.
};

/// Removes the games that match `filter` and recomputes the ratings without them. Returns their count.
/// Unless `filter` is empty, their records stay as forgotten, so that they are not learned again.
std::size_t remove_learned_games(Transaction& transaction, LayeredBook& layered_book,
                                 const LearnedGameFilter& filter = {});

}  // namespace book
