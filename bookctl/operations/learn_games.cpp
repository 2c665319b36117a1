#include "operations/learn_games.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <thread>

#include "operations/number_format.hpp"

namespace bookctl {
namespace {

formats::LearningInput make_live_input(const FinishedGame& finished, formats::ColorMask sides) {
    const auto& [game, result] = finished;
    formats::LearningInput input;
    input.abnormal_termination_count = result == book::Result::unknown ? 1 : 0;
    for (const book::Color side : {book::Color::white, book::Color::black}) {
        if ((sides & formats::to_color_mask(side)) != 0)
            input.games.push_back(make_live_report(game, side, result));
    }
    return input;
}

}  // namespace

book::Game LearnResult::get_line(const book::RatingChange& change) const {
    assert(change.game_index < input.games.size());
    return to_game(input.games[change.game_index].game, change.ply);
}

LearnResult learn_games(const LearnOptions& options) {
    using enum book::Transaction::Kind;
    assert(!options.live_game || options.inputs.empty());
    book::LayeredBook layered_book = open_layered_book(options.book_paths, book::Store::Access::write);
    if (std::ranges::all_of(layered_book.layers(),
                            [](book::Store& layer) { return layer.get_metadata().move_count == 0; }))
        throw EmptyBookError(options.book_paths.path);
    LearnResult result{.input = options.live_game
                                    ? make_live_input(*options.live_game, options.reader.filter.sides)
                                    : read_learning_input(options.inputs, options.reader)};

    book::Transaction transaction(layered_book.top(), options.live_game ? unlogged : undoable,
                                  options.command);
    book::LearningRules rules = options.rules;
    rules.thread_count = std::thread::hardware_concurrency();
    result.report = book::learn_games(transaction, layered_book, result.input.games, rules);
    result.summary = fmt::format("{} learned, {} changed", format_count(result.report.learned_count, "game"),
                                 format_count(result.report.changes.size(), "rating"));
    if (!options.dry_run) transaction.commit(result.summary);
    return result;
}

}  // namespace bookctl
