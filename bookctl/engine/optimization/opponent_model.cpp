#include "engine/optimization/opponent_model.hpp"

namespace bookctl {
namespace {

/// Weights each move by the points that it scored, as Polyglot books do. One more drawn game stands for
/// leaving the book.
std::vector<book::Choice> predict_from_games(std::span<const book::MoveEntry> entries) {
    std::vector<book::Choice> replies;
    double total_weight = 1;
    for (const book::MoveEntry& entry : entries) {
        if (entry.counts.games() < kMinBookGameCount || entry.counts.half_points() == 0) continue;
        replies.push_back({.move = entry.move, .chance = static_cast<double>(entry.counts.half_points())});
        total_weight += replies.back().chance;
    }
    for (book::Choice& reply : replies) reply.chance /= total_weight;
    return replies;
}

/// Adds the `predictions` that `replies` lack. Together they get the share of the games in `entries` that has
/// no such reply, with the predictions as a prior.
void add_predicted_replies(std::vector<book::Choice>& replies, std::vector<book::Choice> predictions,
                           std::span<const book::MoveEntry> entries) {
    constexpr double kPriorGameCount = 10;
    // Each reply becomes an edge of the search graph.
    constexpr double kMinPredictedChance = 0.01;
    std::erase_if(predictions,
                  [&](const book::Choice& choice) { return find_move(replies, choice.move) != nullptr; });
    double total_count = kPriorGameCount;
    double missing_count = 0;
    for (const book::Choice& choice : predictions) missing_count += kPriorGameCount * choice.chance;
    for (const book::MoveEntry& entry : entries) {
        const auto game_count = static_cast<double>(entry.counts.games());
        total_count += game_count;
        if (find_move(replies, entry.move) == nullptr) missing_count += game_count;
    }
    const double missing_share = missing_count / total_count;
    for (book::Choice& reply : replies) reply.chance *= 1 - missing_share;
    normalize_chances(predictions);
    for (book::Choice& choice : predictions) {
        choice.chance *= missing_share;
        if (choice.chance >= kMinPredictedChance) replies.push_back(choice);
    }
}

}  // namespace

std::vector<book::Choice> compute_choices_without_engine(std::span<const book::MoveEntry> entries,
                                                         const book::ResolvedSettings& settings) {
    std::vector<book::Choice> choices;
    for (book::MoveEntry entry : entries) {
        entry.ratings.erase(book::Source::engine);
        choices.push_back(make_choice(entry.move, entry.base(), entry.source()));
    }
    compute_probabilities(choices, settings);
    return choices;
}

std::vector<book::Choice> OpponentModel::predict_replies(const std::function<book::Game()>& get_line,
                                                         std::span<const book::MoveEntry> entries) const {
    std::vector<book::Choice> replies;
    if (opponent_book != nullptr) {
        replies = opponent_book->get_choices(get_line());
        if (!replies.empty()) return replies;
    } else {
        replies = predict_from_games(entries);
        if (replies.empty()) replies = compute_choices_without_engine(entries, book::ResolvedSettings());
        std::erase_if(replies, [](const book::Choice& reply) { return reply.chance == 0; });
    }
    if (fallback != nullptr) add_predicted_replies(replies, fallback->get_choices(get_line()), entries);
    return replies;
}

}  // namespace bookctl
