#pragma once

// A simulated opening for comparing policies: every move of the learner shifts a hidden Elo.

#include <vector>

#include "selection/layered_book.hpp"

namespace bench {

/// Lines five own moves deep for White, 4 first moves and then 3 a turn, with 3 replies to each. They are
/// legal chess, and no two transpose.
class OpeningTree {
public:
    static constexpr std::size_t kReplies = 3;

    struct Reply {
        book::Move move;
        std::size_t turn;
    };
    struct OwnMove {
        book::Move move;
        std::size_t id;              ///< Among all own moves.
        std::vector<Reply> replies;  ///< Empty at the end of a line.
    };
    struct Turn {
        book::Key key;
        std::vector<OwnMove> moves;  ///< In the order of a book's entries.
    };

    OpeningTree();

    /// The first is the starting position.
    std::vector<Turn> turns;
    std::size_t own_move_count = 0;
};

/// One game, with the hidden values that produced its outcome.
struct SimulatedGame {
    std::vector<book::Move> moves;
    book::Outcome outcome = book::Outcome::draw;
    double elo = 0;   ///< The sum of the shifts of the book moves played.
    double bits = 0;  ///< -log2 of the chance of those moves.
};

class OpeningSimulator {
public:
    OpeningSimulator(const OpeningTree& tree, double standard_deviation, std::uint64_t seed);

    /// A book of the tree with this simulation's base ratings, 3 to 7.
    [[nodiscard]] book::LayeredBook create_book() const;
    /// Resamples every move's Elo shift, with a correlation of 0.4 to its base rating.
    void sample_shifts();
    /// Plays one game. Only book moves shift the Elo.
    SimulatedGame play(book::LayeredBook& layered_book, const book::ResolvedSettings& settings);

private:
    book::Outcome sample_outcome(double elo);

    const OpeningTree* tree_;
    double standard_deviation_;
    book::Rng shifts_rng_;  ///< Separate from `games_rng_`, so that all policies get the same shifts.
    book::Rng games_rng_;
    std::vector<int> bases_;
    std::vector<double> shifts_;
};

}  // namespace bench
