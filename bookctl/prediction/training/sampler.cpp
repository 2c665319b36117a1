#include "prediction/training/sampler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "book/error.hpp"

namespace bookctl::prediction {
namespace {

constexpr int kOpeningPlyCount = 40;
constexpr int kCertainChance = 255;

/// Holds out about one game in twenty, up to 2,000. Copies of a game under other tags are in the same set.
std::vector<bool> select_validation_games(const GameSet& set) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(set.games.size());
    for (const GameSet::Game& game : set.games) hashes.push_back(set.compute_line_hash(game));
    std::vector<std::uint64_t> distinct_hashes = hashes;
    std::ranges::sort(distinct_hashes);
    distinct_hashes.erase(std::ranges::unique(distinct_hashes).begin(), distinct_hashes.end());
    if (distinct_hashes.size() < 2)
        throw book::Error(book::ErrorCode::bad_input, "training needs at least 2 different games, got 1");
    const std::uint64_t threshold =
        distinct_hashes[std::clamp<std::size_t>(distinct_hashes.size() / 20, 1, 2000)];
    std::vector<bool> is_selected;
    is_selected.reserve(hashes.size());
    for (const std::uint64_t hash : hashes) is_selected.push_back(hash < threshold);
    return is_selected;
}

/// `occurrence_count` is the number of games that reach the position.
std::uint8_t compute_sampling_chance(int ply, int occurrence_count) {
    const double opening_weight =
        ply <= kOpeningPlyCount ? 1 : std::max(0.1, std::pow(0.85, ply - kOpeningPlyCount));
    const double rarity_weight = std::min(1.0, 2 / std::sqrt(std::max(occurrence_count, 1)));
    return static_cast<std::uint8_t>(std::ceil(kCertainChance * opening_weight * rarity_weight));
}

}  // namespace

Sampler::Sampler(const GameSet& set)
    : set_(&set), is_validation_game_(select_validation_games(set)), chances_(set.moves.size()) {
    // Positions share a counter if their keys collide, which changes only their chance.
    std::vector<std::uint16_t> counts(std::bit_ceil(set.games.size() * kOpeningPlyCount));
    const auto get_count = [&](const book::Position& position) -> std::uint16_t& {
        return counts[position.key() & (counts.size() - 1)];
    };
    for (const GameSet::Game& game : set.games) {
        const auto count_position = [&](const Context& context, std::size_t /*ply*/) {
            if (get_count(context.position) < UINT16_MAX) ++get_count(context.position);
        };
        set.for_each_selected_move(game, count_position, kOpeningPlyCount);
    }
    for (const GameSet::Game& game : set.games) {
        set.for_each_selected_move(game, [&](const Context& context, std::size_t ply) {
            const int count = ply < kOpeningPlyCount ? get_count(context.position) : 1;
            chances_[game.first_move_index + ply] = compute_sampling_chance(context.position.ply(), count);
        });
    }
}

std::vector<Sample> Sampler::draw_samples(bool from_validation_set, std::uint64_t seed) const {
    std::mt19937_64 rng(seed);
    std::vector<Sample> samples;
    while (samples.empty()) {
        for (std::uint32_t game_index = 0; game_index < set_->games.size(); ++game_index) {
            if (is_validation_game_[game_index] != from_validation_set) continue;
            const GameSet::Game& game = set_->games[game_index];
            for (std::uint32_t ply = 0; ply < game.ply_count; ++ply) {
                if (rng() % kCertainChance < chances_[game.first_move_index + ply])
                    samples.push_back({game_index, ply});
            }
        }
    }
    std::ranges::shuffle(samples, rng);
    return samples;
}

std::vector<Sample> Sampler::draw_epoch(std::uint64_t seed, std::uint64_t epoch_index) const {
    return draw_samples(false, std::mt19937_64(seed)() + epoch_index);
}

std::vector<Sample> Sampler::draw_validation_samples() const {
    constexpr std::size_t kMaxSampleCount = 30'000;
    std::vector<Sample> samples = draw_samples(true, 0);
    samples.resize(std::min(samples.size(), kMaxSampleCount));
    return samples;
}

std::size_t Sampler::count_validation_games() const {
    return static_cast<std::size_t>(std::ranges::count(is_validation_game_, true));
}

}  // namespace bookctl::prediction
