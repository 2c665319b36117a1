#include "book/rating.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/ascii.hpp"
#include "base/number.hpp"
#include "base/quote.hpp"
#include "book/chess/types.hpp"
#include "book/error.hpp"

namespace book {
namespace {

/// Parses a decimal with at most two integer digits and `.` or `,` as the separator. Returns its value in
/// thousandths, truncated. Integer arithmetic keeps the later rounding exact.
std::optional<int> parse_thousandths(std::string_view text) {
    const std::string_view integer = text.substr(0, text.find_first_of(".,"));
    const std::string_view fraction = text.substr(std::min(integer.size() + 1, text.size()));
    std::string digits = std::string(integer).append(fraction);
    if (integer.size() > 2 || digits.empty() || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
    digits.resize(integer.size() + 3, '0');
    return parse_number<int>(digits);
}

}  // namespace

Rating Rating::from_points(double points) {
    if (std::isnan(points) || points < 0 || points * 100 > kHighest) {
        throw Error(ErrorCode::invalid_argument,
                    "a rating must be from 0 to 7.5, got " + std::to_string(points));
    }
    return Rating(static_cast<int>(std::lround(points * 100)));
}

Rating Rating::parse(std::string_view text) {
    if (text.size() >= 3 && is_letter(text[0])) {
        if (const std::string lower = to_lower(text); lower == "ban" || lower == "banned") return ban();
    }
    const std::optional<int> thousandths = parse_thousandths(text);
    if (!thousandths || *thousandths > 10 * kHighest)
        throw Error(ErrorCode::invalid_argument, quote(text) + " is not a rating: use 0 to 7.5, or ban");
    return Rating((*thousandths + 5) / 10);
}

std::string to_string(Rating rating) {
    if (rating.banned()) return "ban";
    const int hundredths = rating.hundredths();
    std::string text(1, static_cast<char>('0' + hundredths / 100));
    if (hundredths % 100 != 0) text += {'.', static_cast<char>('0' + hundredths / 10 % 10)};
    if (hundredths % 10 != 0) text += static_cast<char>('0' + hundredths % 10);
    return text;
}

std::string_view to_string(Source source) noexcept {
    constexpr std::array<std::string_view, 7> kNames = {"hand",  "notes",  "games", "book",
                                                        "notes", "engine", "hand"};
    return kNames[index(source)];
}

}  // namespace book
