#include "engine/analysis/leaf_positions.hpp"

#include "book/error.hpp"
#include "formats/graph/novelty.hpp"
#include "formats/pgn/chunks.hpp"
#include "formats/pgn/replay.hpp"
#include "graph/traversal.hpp"

namespace bookctl {

std::vector<LeafPosition> find_leaf_positions(book::LayeredBook& layered_book,
                                              std::span<const book::Game> starts,
                                              const book::ResolvedSettings& settings,
                                              std::optional<book::Color> side) {
    std::vector<LeafPosition> leaves;
    const book::LayeredBook::ReadScope read_scope(layered_book);
    traverse_best_first(layered_book, starts, settings,
                        [&](const book::Game& line, double chance, std::span<const book::Continuation> next) {
                            const bool is_own_move = !side || line.position().side_to_move() == side;
                            if (next.empty() || (is_own_move && !next.front().qualifies))
                                leaves.push_back({line, chance});
                            return true;
                        });
    return leaves;
}

std::vector<LeafPosition> find_missing_move_positions(book::LayeredBook& layered_book,
                                                      const formats::InputList& inputs,
                                                      const formats::GameFilter& filter,
                                                      const formats::DiagnosticHandler& on_diagnostic) {
    formats::NoveltyFinder finder(layered_book);
    formats::MainLine line;
    std::size_t game_count = 0;
    formats::FilterReport filter_report;
    formats::GameStream games(formats::expand_inputs(inputs));
    while (const formats::PgnGame* game = games.next()) {
        const formats::ColorMask sides = filter.get_matching_sides(*game, &filter_report);
        if (sides == 0) continue;
        if (const auto parse_error = read_main_line(*game, book::ImportedGame::kMaxPlies, line)) {
            if (on_diagnostic) on_diagnostic(games.locate(*parse_error));
        } else {
            finder.add_game(line.start, line.moves, formats::get_only_color(sides));
            ++game_count;
        }
    }
    if (game_count == 0) {
        throw book::Error(book::ErrorCode::bad_input,
                          "no usable game in the input" + filter_report.format_error_suffix());
    }
    std::vector<LeafPosition> leaves;
    for (formats::MissingMove& missing_move : finder.get_missing_moves(game_count)) {
        const double fraction =
            static_cast<double>(missing_move.game_count) / static_cast<double>(game_count);
        leaves.push_back({missing_move.line, fraction});
        missing_move.line.play(missing_move.move);
        leaves.push_back({std::move(missing_move.line), fraction});
    }
    return leaves;
}

}  // namespace bookctl
