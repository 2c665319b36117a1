#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "book/chess/game.hpp"
#include "book/choice.hpp"

namespace bookctl {

/// A probability distribution over the moves of a position, such as a book or a move-prediction network.
class MoveSource {
public:
    MoveSource() = default;
    MoveSource(const MoveSource&) = delete;
    MoveSource& operator=(const MoveSource&) = delete;
    virtual ~MoveSource() = default;

    /// Returns legal moves for the current position of `line`, most probable first. Their `chance` values sum
    /// to 1, unless the result is empty.
    [[nodiscard]] virtual std::vector<book::Choice> get_choices(const book::Game& line) const = 0;
};

/// Receives a warning about the settings of a move source.
using WarningCallback = std::function<void(const std::string&)>;

/// Scales the chances of `choices` so that they sum to 1, unless all are 0.
inline void normalize_chances(std::span<book::Choice> choices) noexcept {
    double total_chance = 0;
    for (const book::Choice& choice : choices) total_chance += choice.chance;
    if (total_chance == 0) return;
    for (book::Choice& choice : choices) choice.chance /= total_chance;
}

}  // namespace bookctl
