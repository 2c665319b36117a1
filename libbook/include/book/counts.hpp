#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "book/chess/types.hpp"

namespace book {

/// Game counts by outcome, from the perspective of the side that plays the move.
class Counts {
public:
    [[nodiscard]] constexpr std::uint64_t operator[](Outcome outcome) const noexcept {
        return games_[index(outcome)];
    }
    [[nodiscard]] constexpr std::uint64_t wins() const noexcept { return (*this)[Outcome::win]; }
    [[nodiscard]] constexpr std::uint64_t draws() const noexcept { return (*this)[Outcome::draw]; }
    [[nodiscard]] constexpr std::uint64_t losses() const noexcept { return (*this)[Outcome::loss]; }
    [[nodiscard]] constexpr std::uint64_t unknown() const noexcept { return (*this)[Outcome::unknown]; }
    [[nodiscard]] constexpr std::uint64_t games() const noexcept {
        return wins() + draws() + losses() + unknown();
    }
    /// Counts 2 for each win, and 1 for each draw or unknown result.
    [[nodiscard]] constexpr std::uint64_t half_points() const noexcept {
        return 2 * wins() + draws() + unknown();
    }

    constexpr void add(Outcome outcome, std::uint64_t count = 1) noexcept { games_[index(outcome)] += count; }
    constexpr Counts& operator+=(const Counts& other) noexcept {
        for (std::size_t i = 0; i < games_.size(); ++i) games_[i] += other.games_[i];
        return *this;
    }
    friend constexpr bool operator==(const Counts&, const Counts&) noexcept = default;

private:
    std::array<std::uint64_t, 4> games_{};
};

}  // namespace book
