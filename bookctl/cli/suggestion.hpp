#pragma once

#include <span>
#include <string>

namespace bookctl {

/// Returns `did you mean X? ` if `input` is a misspelling or a prefix of an element of `candidates`, or else
/// an empty string.
std::string format_suggestion(std::string_view input, std::span<const std::string> candidates);

}  // namespace bookctl
