#include "engine/match/match_statistics.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <numbers>

namespace bookctl {
namespace {

double get_net_wins(const book::Counts& results) noexcept {
    return static_cast<double>(results.wins()) - static_cast<double>(results.losses());
}

}  // namespace

double compute_score_fraction(const book::Counts& results) noexcept {
    assert(results.games() > 0);
    return static_cast<double>(results.half_points()) / static_cast<double>(2 * results.games());
}

EloEstimate convert_score_to_elo(double score, double variance) {
    assert(score > 0 && score < 1);
    const double slope = 400 / (std::numbers::ln10 * score * (1 - score));
    EloEstimate estimate{400 * std::log10(score / (1 - score))};
    if (variance > 0) estimate.margin = 1.96 * slope * std::sqrt(variance);
    return estimate;
}

std::optional<EloEstimate> estimate_elo(const book::Counts& results) {
    if (results.wins() == results.games() || results.losses() == results.games()) return std::nullopt;
    const auto games = static_cast<double>(results.games());
    const double score = compute_score_fraction(results);
    const double variance = score * (1 - score) - static_cast<double>(results.draws()) / games / 4;
    return convert_score_to_elo(score, variance / games);
}

int compute_performance_rating(const book::Counts& results, int opponent_elo) noexcept {
    assert(results.games() > 0);
    return opponent_elo +
           static_cast<int>(std::lround(400 * get_net_wins(results) / static_cast<double>(results.games())));
}

void MatchStatistics::add(const book::Game& game, std::span<const std::size_t> book_plies,
                          book::Outcome outcome) {
    const book::Key start_key = game.start().key();
    starts_.try_emplace(start_key, game.start());
    results_.add(outcome);
    distinct_games_.emplace(start_key, std::vector(game.moves().begin(), game.moves().end()));
    for (const std::size_t ply : book_plies) {
        const std::span<const book::Move> line = game.moves().first(ply + 1);
        lines_[{start_key, {line.begin(), line.end()}}].add(outcome);
    }
}

std::vector<MatchStatistics::Line> MatchStatistics::find_worst_lines(std::size_t max_count) const {
    using Record = decltype(lines_)::value_type;
    std::vector<const Record*> losing;
    for (const Record& record : lines_) {
        if (get_net_wins(record.second) < 0) losing.push_back(&record);
    }
    // Stable, so that of two lines with the same games the shorter comes first.
    std::ranges::stable_sort(losing, {}, [](const Record* record) {
        return get_net_wins(record->second) / std::sqrt(static_cast<double>(record->second.games()));
    });
    std::vector<Line> worst;
    for (const Record* record : losing) {
        if (worst.size() == max_count) break;
        const book::Position& start = starts_.at(record->first.first);
        const std::span<const book::Move> moves = record->first.second;
        const auto overlaps = [&](const Line& listed) {
            const std::span<const book::Move> other = listed.moves.moves();
            const std::size_t common_length = std::min(moves.size(), other.size());
            return listed.moves.start().key() == start.key() &&
                   (moves.size() + other.size()) % 2 == 0 &&  // The player has the same color in both.
                   std::ranges::equal(moves.first(common_length), other.first(common_length));
        };
        if (std::ranges::any_of(worst, overlaps)) continue;
        Line& line = worst.emplace_back(Line{book::Game(start), record->second});
        for (const book::Move move : moves) line.moves.play(move);
    }
    return worst;
}

}  // namespace bookctl
