#include "formats/ctg/ratings.hpp"

#include <algorithm>

#include "editing/nag.hpp"
#include "storage/conditional_rating.hpp"
#include "storage/polyglot_entry.hpp"

namespace formats::ctg {
namespace {

constexpr std::uint8_t kGoodMoveNag = 1;
constexpr std::uint8_t kVeryGoodMoveNag = 3;
constexpr std::uint8_t kOnlyMoveNag = 8;
constexpr std::uint8_t kZugzwangNag = 22;
constexpr book::Rating kMaxSidelineRating = book::points(2);

/// In ascending order of preference.
enum class Tier : std::uint8_t { rejected, interesting, unmarked, good, main_move };

double get_mark_weight(const Edge& edge) noexcept {
    if (edge.nag == kVeryGoodMoveNag || edge.nag == kOnlyMoveNag) return 5;
    return edge.nag == kGoodMoveNag ? 3 : 1;
}

/// The half points, plus 1 so that a move without any has a weight.
double get_result_weight(const Edge& edge) noexcept {
    using enum book::Outcome;
    return 2.0 * edge.counts[index(win)] + edge.counts[index(draw)] + edge.counts[index(unknown)] + 1;
}

/// Returns the rating of a move that is red or has a negative mark.
std::optional<book::Rating> get_rejection_rating(const Edge& edge) noexcept {
    const std::uint16_t nag = edge.nag;
    const std::optional<book::Rating> rating = book::get_mark_rating({&nag, 1});
    if (edge.recommendation == Recommendation::not_for_tournament)
        return std::min(book::Rating{}, rating.value_or(book::Rating{}));
    return rating < book::kMinPlayableRating ? rating : std::nullopt;
}

Tier classify_edge(const Edge& edge) noexcept {
    if (get_rejection_rating(edge)) return Tier::rejected;
    // Green belongs to the target, so authors use `!?` and `?!` to exclude one of the moves that lead to it.
    if (edge.nag == book::kInterestingNag) return Tier::interesting;
    if (edge.recommendation == Recommendation::main_move) return Tier::main_move;
    return get_mark_weight(edge) > 1 ? Tier::good : Tier::unmarked;
}

}  // namespace

bool is_known_nag(std::uint8_t nag) noexcept {
    return book::is_mark(nag) || nag == kOnlyMoveNag || nag == kZugzwangNag;
}

void rate_edges(std::span<const Edge> edges, std::vector<book::Rating>& ratings) {
    Tier top_tier = Tier::rejected;
    for (const Edge& edge : edges) top_tier = std::max(top_tier, classify_edge(edge));
    double max_mark_weight = 0;
    double max_top_result_weight = 0;
    double max_result_weight = 0;
    for (const Edge& edge : edges) {
        max_result_weight = std::max(max_result_weight, get_result_weight(edge));
        if (classify_edge(edge) != top_tier) continue;
        max_mark_weight = std::max(max_mark_weight, get_mark_weight(edge));
        max_top_result_weight = std::max(max_top_result_weight, get_result_weight(edge));
    }
    const auto rate_edge = [&](const Edge& edge) {
        if (const std::optional<book::Rating> rating = get_rejection_rating(edge)) return *rating;
        if (classify_edge(edge) != top_tier)
            return std::min(kMaxSidelineRating,
                            book::weight_to_rating(get_result_weight(edge), max_result_weight));
        const book::Rating rating =
            max_mark_weight > 1 ? book::weight_to_rating(get_mark_weight(edge), max_mark_weight)
                                : book::weight_to_rating(get_result_weight(edge), max_top_result_weight);
        return top_tier == Tier::main_move ? std::max(rating, book::kMinPlayableRating) : rating;
    };
    ratings.clear();
    for (const Edge& edge : edges) ratings.push_back(rate_edge(edge));
}

}  // namespace formats::ctg
