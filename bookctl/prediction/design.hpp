#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bookctl::prediction {

/// The architecture of a network. Model files store these values.
enum class Design : std::uint8_t {
    features,  ///< One network over features of the position and of each move.
    original,  ///< Sigan's design of 2004: a small network for each from-to move, over 64 piece values.
};

inline constexpr auto kDesignNames = std::to_array<std::string_view>({"features", "original"});

}  // namespace bookctl::prediction
