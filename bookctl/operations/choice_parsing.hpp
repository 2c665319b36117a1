#pragma once

#include <array>
#include <span>
#include <string_view>

namespace bookctl {

/// Indexed by `book::Color`.
inline constexpr auto kSideNames = std::to_array<std::string_view>({"white", "black"});

/// Returns the index of `value` in `choices`, which are in lowercase, ignoring case. Otherwise throws
/// `book::Error` with a message that starts with `name`.
std::size_t parse_choice(std::string_view name, std::string_view value,
                         std::span<const std::string_view> choices);

}  // namespace bookctl
