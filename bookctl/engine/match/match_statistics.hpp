#pragma once

// Statistics of a match, from the perspective of one player.

#include <map>
#include <optional>
#include <set>

#include "book/chess/game.hpp"
#include "book/counts.hpp"

namespace bookctl {

/// Returns the points per game, from 0 to 1. Requires at least one game.
double compute_score_fraction(const book::Counts& results) noexcept;

struct EloEstimate {
    double elo = 0;
    /// Half the width of the 95% confidence interval. Unset if all results are equal, which gives no estimate
    /// of their variance.
    std::optional<double> margin{};
};

/// Converts a mean `score`, strictly between 0 and 1, and the variance of that mean.
EloEstimate convert_score_to_elo(double score, double variance);

/// Returns nullopt if all games were won or all were lost.
std::optional<EloEstimate> estimate_elo(const book::Counts& results);

/// Requires at least one game.
int compute_performance_rating(const book::Counts& results, int opponent_elo) noexcept;

class MatchStatistics {
public:
    struct Line {
        book::Game moves;  ///< The last move is one of the player's book moves.
        book::Counts results;
    };

    /// `book_plies` are the plies of the player's book moves.
    void add(const book::Game& game, std::span<const std::size_t> book_plies, book::Outcome outcome);

    [[nodiscard]] const book::Counts& results() const noexcept { return results_; }
    /// The number of games with the same moves as an earlier game.
    [[nodiscard]] std::uint64_t duplicate_count() const noexcept {
        return results_.games() - distinct_games_.size();
    }
    /// Returns up to `max_count` lines with more losses than wins, statistically most significant first. No
    /// line is a prefix of another for the same color.
    [[nodiscard]] std::vector<Line> find_worst_lines(std::size_t max_count) const;

private:
    /// The key of the starting position, and the moves from it.
    using LineId = std::pair<book::Key, std::vector<book::Move>>;

    std::map<book::Key, book::Position> starts_;
    book::Counts results_;
    std::set<LineId> distinct_games_;
    std::map<LineId, book::Counts> lines_;
};

}  // namespace bookctl
