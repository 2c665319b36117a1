#include <algorithm>
#include <array>
#include <string>

#include "base/ascii.hpp"
#include "base/quote.hpp"
#include "book/chess/words.hpp"
#include "book/error.hpp"

namespace book {
namespace {

// In lowercase, without spaces and punctuation.
constexpr auto kStandardNames = std::to_array<std::string_view>(
    {"standard", "normal", "fromposition", "chess", "standardchess", "classical"});
constexpr auto kChess960Names = std::to_array<std::string_view>(
    {"chess960", "960", "fischerandom", "fischerrandom", "fischerandomchess", "fischerrandomchess", "frc",
     "wildfr", "dfrc", "doublechess960", "doublefischerandom", "doublefischerrandom",
     "doublefischerrandomchess", "freestyle", "freestylechess", "chess9lx", "schach960"});

}  // namespace

std::optional<Variant> read_variant(std::string_view text) {
    std::string name = to_lower(text);
    std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c); });
    if (std::ranges::contains(kStandardNames, name)) return Variant::standard;
    if (std::ranges::contains(kChess960Names, name)) return Variant::chess960;
    return std::nullopt;
}

Variant parse_variant(std::string_view text) {
    if (const std::optional<Variant> variant = read_variant(text)) return *variant;
    throw Error(ErrorCode::invalid_argument, quote(text) + " is not a variant: use standard or chess960");
}

}  // namespace book
