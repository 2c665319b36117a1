#include "formats/export/move_weights.hpp"

#include <algorithm>
#include <cmath>

#include "selection/learning_rules.hpp"

namespace formats {
namespace {

constexpr std::uint64_t kMaxWeight = 0xffff;
/// The weight of probability 1. It leaves headroom for rounding, so that the sum of a position's weights fits
/// in 16 bits.
constexpr double kTotalWeight = 60'000;

}  // namespace

OmissionReason MoveWeigher::get_omission_reason(const book::Choice& choice) const noexcept {
    using enum OmissionReason;
    const book::Policy selected_policy = options_->settings.policy;
    if (choice.bar == book::Bar::ban) return ban;
    if (choice.bar == book::Bar::none)
        return options_->weights == Weights::results ? no_wins_or_draws : policy;
    if (selected_policy == book::Policy::cycle) return policy;
    const book::Rating rating = selected_policy == book::Policy::bayes ? choice.base : choice.rating;
    return rating == book::Rating{} ? zero_rating : low_rating;
}

std::span<const book::PolyglotEntry> MoveWeigher::compute_entries(book::Key key, book::MoveEntryView stored,
                                                                  LearningView learning) {
    stored.decode_into(entries_);
    std::erase_if(entries_, [&](const book::MoveEntry& entry) {
        if (entry.counts.games() >= options_->min_games) return false;
        count_omission(entry.base().banned() ? OmissionReason::ban : OmissionReason::too_few_games);
        return true;
    });
    choices_.clear();
    for (const book::MoveEntry& entry : entries_)
        choices_.push_back(book::make_choice(entry.move, entry.base(), entry.source()));
    if (!learning.empty()) book::apply_learning(choices_, learning.to_vector());
    book::compute_probabilities(choices_, options_->settings);

    std::uint64_t max_half_points = kMaxWeight;
    for (const book::MoveEntry& entry : entries_)
        max_half_points = std::max(max_half_points, entry.counts.half_points());
    encoded_.clear();
    for (std::size_t i = 0; i < choices_.size(); ++i) {
        const double weight = options_->weights == Weights::rating
                                  ? choices_[i].chance * kTotalWeight
                                  : static_cast<double>(entries_[i].counts.half_points()) * kMaxWeight /
                                        static_cast<double>(max_half_points);
        if (choices_[i].bar != book::Bar::none || weight == 0) {
            count_omission(get_omission_reason(choices_[i]));
            continue;
        }
        encoded_.push_back(
            {key, choices_[i].move, static_cast<std::uint16_t>(std::max(1L, std::lround(weight)))});
    }
    std::ranges::sort(encoded_, std::greater{},
                      [](const book::PolyglotEntry& entry) { return std::pair(entry.weight, entry.move); });
    return encoded_;
}

}  // namespace formats
