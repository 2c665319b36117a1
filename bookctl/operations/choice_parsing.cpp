#include "operations/choice_parsing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/error.hpp"

namespace bookctl {

std::size_t parse_choice(std::string_view name, std::string_view value,
                         std::span<const std::string_view> choices) {
    const auto match = std::ranges::find(choices, book::to_lower(value));
    if (match != choices.end()) return static_cast<std::size_t>(match - choices.begin());
    throw book::Error(
        book::ErrorCode::invalid_argument,
        fmt::format("{} must be one of {}; got {}", name, fmt::join(choices, ", "), book::quote(value)));
}

}  // namespace bookctl
