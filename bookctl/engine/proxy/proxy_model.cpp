#include "engine/proxy/proxy_model.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <random>

#include "chess/game_termination.hpp"

namespace bookctl {
namespace {

/// Raises the chances of `choices`, most probable first, to the power 1 / `temperature`, and removes the
/// improbable moves.
void apply_temperature(std::vector<book::Choice>& choices, double temperature) {
    // Relative to the first move. Together, the many improbable moves would cause frequent blunders.
    constexpr double kMinWeight = 0.02;
    const double max_chance = choices.front().chance;
    if (temperature == 0 || max_chance == 0) {
        choices = {{.move = choices.front().move, .chance = 1}};
        return;
    }
    for (book::Choice& choice : choices)
        choice.chance = std::pow(choice.chance / max_chance, 1 / temperature);
    std::erase_if(choices, [](const book::Choice& choice) { return choice.chance < kMinWeight; });
    normalize_chances(choices);
}

}  // namespace

void ProxyModel::configure(const ProxyModelOptions& options, const WarningCallback& on_warning) {
    if (options.path != options_.path || options.elo != options_.elo)
        source_ = opener_(options.path, options.elo, on_warning);
    options_ = options;
}

void ProxyModel::set_seed(std::optional<std::uint64_t> seed) {
    // The complement keeps the sequence independent of the book's.
    rng_.seed(seed ? ~*seed : std::random_device{}());
}

ProxyResponse ProxyModel::pick_move(const book::Game& game, std::span<const book::Move> candidates) {
    assert(is_loaded() && !candidates.empty());
    std::vector<book::Choice> choices = source_->get_choices(game);
    std::erase_if(
        choices, [&](const book::Choice& choice) { return !std::ranges::contains(candidates, choice.move); });
    apply_temperature(choices, options_.temperature);
    ProxyResponse response{.move = sample_move(choices, rng_).value_or(choices.front().move),
                           .description = "model" + format_candidates(game.position(), choices)};
    book::Game continued = game;
    continued.play(response.move);
    if (!find_game_termination(continued)) response.reply = source_->get_choices(continued).front().move;
    return response;
}

}  // namespace bookctl
