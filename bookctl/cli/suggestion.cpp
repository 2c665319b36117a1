#include "cli/suggestion.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace bookctl {
namespace {

/// Returns whether `a` and `b` differ by at most `max_distance` insertions, deletions, substitutions or
/// transpositions of adjacent characters.
bool is_within_edit_distance(std::string_view a, std::string_view b, int max_distance) {
    const auto prefix_length = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    a.remove_prefix(prefix_length);
    b.remove_prefix(prefix_length);
    if (a.empty() || b.empty()) return std::ssize(a) + std::ssize(b) <= max_distance;
    if (max_distance-- == 0) return false;
    const bool is_transposed = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
    return is_within_edit_distance(a.substr(1), b, max_distance) ||
           is_within_edit_distance(a, b.substr(1), max_distance) ||
           is_within_edit_distance(a.substr(1), b.substr(1), max_distance) ||
           (is_transposed && is_within_edit_distance(a.substr(2), b.substr(2), max_distance));
}

}  // namespace

std::string format_suggestion(std::string_view input, std::span<const std::string> candidates) {
    const std::string lowercase_input = book::to_lower(input);
    const std::size_t letter_count =
        lowercase_input.size() - std::min(lowercase_input.find_first_not_of('-'), lowercase_input.size());
    for (int max_distance = 0; max_distance <= (letter_count > 3 ? 2 : 1); ++max_distance) {
        for (const std::string& candidate : candidates) {
            if (is_within_edit_distance(lowercase_input, candidate, max_distance) ||
                (max_distance == 1 && letter_count > 2 && candidate.starts_with(lowercase_input)))
                return "did you mean " + candidate + "? ";
        }
    }
    return {};
}

}  // namespace bookctl
