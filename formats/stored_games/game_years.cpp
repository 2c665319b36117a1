#include "formats/stored_games/game_years.hpp"

#include "formats/stored_games/game_selection.hpp"

namespace formats {
namespace {

class YearHistogram {
public:
    void add(const book::GameAttributes& game) noexcept {
        ++counts_[static_cast<std::size_t>(game.get_year())];
    }

    /// Returns the counts, and resets them.
    CountsByYear take_counts() {
        CountsByYear counts_by_year;
        for (std::size_t year = 1; year < counts_.size(); ++year) {
            if (counts_[year] > 0) counts_by_year[static_cast<int>(year)] = std::exchange(counts_[year], 0);
        }
        return counts_by_year;
    }

private:
    /// A year has at most four digits. An unknown one is 0.
    std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(10'000);
};

}  // namespace

GameYears count_game_years(book::LayeredBook& layered_book, const GameQuery& query,
                           const book::Position& position) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    require_stored_games(layered_book);
    GameYears years;
    YearHistogram histogram;
    const auto add_game = [&](book::GameId /*id*/, const book::GameAttributes& game, book::Color /*side*/) {
        histogram.add(game);
    };
    for (const auto& selection : select_games(layered_book, query)) {
        if (!selection || !years.moves.empty()) continue;
        for (const book::MoveEntry& entry : selection->store().get_entries(position.key())) {
            if (!position.is_legal(entry.move)) continue;
            if (!selection->for_each_game(position.key(), entry, add_game))
                throw_unstored_counts_error(selection->store().name());
            if (CountsByYear counts = histogram.take_counts(); !counts.empty())
                years.moves.emplace_back(entry.move, std::move(counts));
        }
        selection->for_each_game(position.side_to_move(),
                                 [&](const book::GameAttributes& game) { histogram.add(game); });
        years.book_counts = histogram.take_counts();
    }
    return years;
}

}  // namespace formats
