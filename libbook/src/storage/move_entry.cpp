#include "storage/move_entry.hpp"

#include <algorithm>
#include <cmath>

#include "storage/conditional_rating.hpp"

namespace book {
namespace {

constexpr int kMaxPoints = 7;

/// Returns the highest rating that `counts` allows, which the top move of a position gets.
Rating get_rating_cap(const Counts& counts) noexcept {
    constexpr int kMaxPointsWithOnlyLosses = 2;
    const std::uint64_t max_points =
        counts.losses() == counts.games() ? kMaxPointsWithOnlyLosses : kMaxPoints;
    return points(static_cast<int>(std::min(counts.games(), max_points)));
}

/// The formula that docs/ratings.md specifies, for the moves of one position.
class CountRater {
public:
    /// Precondition: `total` is the sum of the counts in `entries`, and has at least one game.
    CountRater(std::span<const MoveEntry> entries, const Counts& total) noexcept
        : mean_score_(static_cast<double>(total.half_points()) / static_cast<double>(2 * total.games())) {
        for (const MoveEntry& entry : entries) {
            const double merit = compute_merit(entry.counts);
            if (merit <= max_merit_) continue;
            max_merit_ = merit;
            top_game_count_ = static_cast<double>(entry.counts.games());
        }
    }

    /// Precondition: `counts` has at least one game.
    [[nodiscard]] Rating compute_rating(const Counts& counts) const noexcept {
        constexpr double kFullConfidenceGameCount = 7;
        const auto game_count = static_cast<double>(counts.games());
        const Rating cap = get_rating_cap(counts);
        const double merit = compute_merit(counts);
        if (merit == max_merit_) return cap;
        // Few games give little confidence that a move can compete with one that has more.
        const double full_confidence_count = std::min(top_game_count_, kFullConfidenceGameCount);
        const double discount = std::max(1.0, full_confidence_count / game_count);
        // Fast path: comparing cubes avoids the cube root for a capped rating.
        const double relative_cap = (1 + (cap.points() - 1) * discount) / kMaxPoints;
        if (merit >= relative_cap * relative_cap * relative_cap * max_merit_) return cap;

        double rating = kMaxPoints * std::cbrt(merit / max_merit_);
        if (rating > 1) rating = 1 + (rating - 1) / discount;
        if (is_sound(counts)) rating = raise_sound_rating(rating);
        return std::min(cap, Rating::from_hundredths(static_cast<int>(std::lround(100 * rating))));
    }

private:
    /// Returns the points per game, shrunk toward the mean of the position.
    [[nodiscard]] double compute_score(const Counts& counts) const noexcept {
        constexpr double kPriorGameCount = 4;
        return (static_cast<double>(counts.half_points()) / 2 + kPriorGameCount * mean_score_) /
               (static_cast<double>(counts.games()) + kPriorGameCount);
    }

    [[nodiscard]] double compute_merit(const Counts& counts) const noexcept {
        const double score = mean_score_ == 0 ? 1 : compute_score(counts);
        return static_cast<double>(counts.games()) * score * score;
    }

    /// True if the score is at most `kMaxDeficit` below the mean of the position, even after subtracting four
    /// times the largest possible standard error. A score above the mean does not make up for few games,
    /// because it usually reflects the players' strength.
    [[nodiscard]] bool is_sound(const Counts& counts) const noexcept {
        constexpr double kMaxDeficit = 0.14;
        const auto game_count = static_cast<double>(counts.games());
        if (game_count * kMaxDeficit * kMaxDeficit < 4) return false;  // The margin alone is too large.
        const double error_margin = 2 / std::sqrt(game_count);
        return std::max(0.0, mean_score_ - compute_score(counts)) + error_margin <= kMaxDeficit;
    }

    /// Raises a sound sideline to the tournament minimum of 3, and preserves the order of the moves. It needs
    /// a `rating` of 1.5, or of 2.5 if the side to move scores below 50% and cannot afford a further
    /// concession.
    [[nodiscard]] double raise_sound_rating(double rating) const noexcept {
        const double factor = mean_score_ >= 0.5 ? 2 : 1.2;
        return std::max(rating, std::min(factor * rating, 2.5 + rating / 3));
    }

    double mean_score_;
    double max_merit_ = 0;
    double top_game_count_ = 0;  ///< The games of the first move with `max_merit_`.
};

bool has_games(std::span<const MoveEntry> entries) noexcept {
    return std::ranges::any_of(entries, [](const MoveEntry& entry) { return entry.counts.games() > 0; });
}

}  // namespace

void rate_by_counts(std::span<MoveEntry> entries) noexcept {
    Counts total;
    for (const MoveEntry& entry : entries) total += entry.counts;
    if (total.games() == 0) return apply_conditional_ratings(entries);
    if (entries.size() == 1) {  // Fast path: an only move is the top move.
        entries.front().ratings.set(Source::games, get_rating_cap(total));
        return apply_conditional_ratings(entries);
    }
    const CountRater rater(entries, total);
    for (MoveEntry& entry : entries) {
        if (entry.counts.games() > 0) entry.ratings.set(Source::games, rater.compute_rating(entry.counts));
    }
    apply_conditional_ratings(entries);
}

void prune_and_rate(std::vector<MoveEntry>& entries, std::uint64_t min_game_count) noexcept {
    for (MoveEntry& entry : entries) {
        if (entry.counts.games() >= min_game_count) continue;
        entry.counts = {};
        entry.ratings.erase(Source::games);
    }
    std::erase_if(entries,
                  [](const MoveEntry& entry) { return entry.ratings.empty() && entry.counts.games() == 0; });
    rate_by_counts(entries);
}

void merge_entries(std::vector<MoveEntry>& entries, std::span<const MoveEntry> incoming) {
    const bool sums_counts = has_games(entries) && has_games(incoming);
    for (const MoveEntry& incoming_entry : incoming) {
        MoveEntry& entry = find_or_insert_move(entries, incoming_entry.move);
        entry.counts += incoming_entry.counts;
        const bool takes_rule = incoming_entry.ratings.has_rule() && !entry.ratings.get(Source::notes);
        const RatingRule rule = (entry.ratings.has_rule() ? entry : incoming_entry).ratings.get_rule();
        for (std::size_t i = 0; i < kSourceCount; ++i) {
            const auto source = static_cast<Source>(i);
            const std::optional<Rating> rating = incoming_entry.ratings.get(source);
            if (!rating || entry.ratings.get(source)) continue;
            if (const std::optional<Rating> suspended = incoming_entry.ratings.get_suspended_rating(source))
                entry.ratings.set(source, *suspended);
            entry.ratings.set(source, *rating);
        }
        if (takes_rule) entry.ratings.set_rule(rule);
    }
    sums_counts ? rate_by_counts(entries) : apply_conditional_ratings(entries);
}

}  // namespace book
