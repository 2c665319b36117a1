#include "operations/count_games_by_year.hpp"

#include <algorithm>
#include <ranges>

#include "formats/stored_games/game_years.hpp"

namespace bookctl {

GamesByYearResult count_games_by_year(book::LayeredBook& layered_book, const GamesByYearOptions& options) {
    const book::Position& position = options.line.position();
    const formats::GameYears counts = count_game_years(layered_book, options.games, position);
    GamesByYearResult result{.position = position};
    result.years = std::ranges::to<std::vector>(counts.book_counts | std::views::keys);
    result.book_counts = std::ranges::to<std::vector>(counts.book_counts | std::views::values);
    result.position_counts.resize(result.years.size());
    for (const auto& [move, counts_by_year] : counts.moves) {
        GamesByYearResult::MoveCounts& move_counts = result.moves.emplace_back(move);
        for (auto&& [year, position_count] : std::views::zip(result.years, result.position_counts)) {
            const auto found = counts_by_year.find(year);
            position_count +=
                move_counts.game_counts.emplace_back(found == counts_by_year.end() ? 0 : found->second);
        }
    }
    std::ranges::stable_sort(
        result.moves, std::greater{}, [](const GamesByYearResult::MoveCounts& move_counts) {
            return std::ranges::fold_left(move_counts.game_counts, std::uint64_t{0}, std::plus{});
        });
    return result;
}

}  // namespace bookctl
