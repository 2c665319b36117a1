#include "engine/match/adjudication.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace bookctl {

std::string_view to_string(GameEnd::Kind kind) noexcept {
    constexpr std::array<std::string_view, 3> kNames = {"normal", "adjudication", "time forfeit"};
    return kNames[book::index(kind)];
}

std::optional<GameEnd> adjudicate_game(const AdjudicationRules& rules, int ply_count,
                                       std::span<const int> scores) {
    const auto all_of_last = [&](std::size_t count, auto predicate) {
        return scores.size() >= count && std::ranges::all_of(scores.last(count), predicate);
    };
    const auto make_end = [](book::Result result, std::string_view reason) {
        return GameEnd{result, GameEnd::Kind::adjudication, reason};
    };
    if (const int threshold = rules.resign_threshold; threshold > 0) {
        if (all_of_last(AdjudicationRules::kResignPlyCount, [&](int score) { return score >= threshold; }))
            return make_end(book::Result::white_wins, "both engines score White as winning");
        if (all_of_last(AdjudicationRules::kResignPlyCount, [&](int score) { return score <= -threshold; }))
            return make_end(book::Result::black_wins, "both engines score Black as winning");
    }
    if (rules.draw_threshold > 0 && ply_count >= AdjudicationRules::kMinDrawPly &&
        all_of_last(AdjudicationRules::kDrawPlyCount,
                    [&](int score) { return std::abs(score) <= rules.draw_threshold; })) {
        return make_end(book::Result::draw, "both engines score the game as drawn");
    }
    if (ply_count >= rules.max_plies) return make_end(book::Result::draw, "ply limit reached");
    return std::nullopt;
}

}  // namespace bookctl
