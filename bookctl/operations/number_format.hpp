#pragma once

// Numbers as they appear in messages and in the summaries of the book's log.

#include <cstdint>
#include <string>
#include <string_view>

namespace bookctl {

/// `1,234,567`
std::string format_integer(std::uint64_t number);
/// `1 game`, `2,000 games`. `noun` is the singular of a noun with a regular plural.
std::string format_count(std::uint64_t count, std::string_view noun);

}  // namespace bookctl
