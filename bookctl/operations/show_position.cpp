#include "operations/show_position.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "analysis/evaluation_graph.hpp"
#include "formats/graph/position_graph.hpp"
#include "formats/stored_games/filtered_view.hpp"

namespace bookctl {
namespace {

void fill_reachability(book::LayeredBook& layered_book, std::size_t memory, ShowResult& result) {
    const book::Position& position = result.line.position();
    std::vector<book::Move> moves;
    moves.reserve(result.moves.size());
    for (const MoveDetails& details : result.moves) moves.push_back(details.book_move.move);
    const formats::PositionTable table(layered_book, {.bytes = memory});
    const std::vector<formats::ReachabilityCounts> counts = count_reachable_positions(
        build_reachability_graph(table, layered_book, position), position.key(), moves);
    for (auto&& [details, move_counts] : std::views::zip(result.moves, counts))
        details.reachability = move_counts;
}

book::Annotation get_position_annotation(book::LayeredBook& layered_book, const book::Game& line) {
    book::Annotation annotation = layered_book.get_annotation(line.position().key(), {});
    if (line.moves().empty()) return annotation;
    const book::Key previous_key = line.keys()[line.moves().size() - 1];
    const book::Annotation last_move{
        .shapes = layered_book.get_annotation(previous_key, line.moves().back()).shapes};
    add_content(annotation, std::array{&last_move});
    return annotation;
}

/// Returns the stored evaluation of `move`, or else that of the position after it, for the side that moves.
std::optional<book::Evaluation> find_move_evaluation(book::LayeredBook& layered_book,
                                                     const book::Position& position, book::Move move) {
    if (auto evaluation = layered_book.find_evaluation(position.key(), move)) return evaluation;
    return find_position_evaluation(layered_book, position.after(move))
        .transform([&](book::Evaluation evaluation) {
            evaluation.move = move;
            evaluation.centipawns = -evaluation.centipawns;
            return evaluation;
        });
}

Suggestions list_predictions(const MoveSource& model, const ShowResult& result) {
    constexpr std::size_t kMaxPredictionCount = 8;
    Suggestions predictions{result.line.position(), {}};
    if (std::ranges::any_of(result.moves,
                            [](const MoveDetails& details) { return details.book_move.chance > 0; }))
        return predictions;
    for (const book::Choice& choice : model.get_choices(result.line) | std::views::take(kMaxPredictionCount))
        predictions.moves.push_back({choice.move, choice.chance});
    return predictions;
}

}  // namespace

ShowResult show_position(book::LayeredBook& layered_book, const ShowOptions& options) {
    formats::FilteredView view(layered_book, options.games);
    const book::Position& position = options.line.position();
    ShowResult result{.line = options.line,
                      .settings = layered_book.resolve_settings(options.settings),
                      .opening = layered_book.find_opening_name(options.line.keys()),
                      .annotation = get_position_annotation(layered_book, options.line),
                      .warnings = view.format_warnings()};
    for (const book::BookMove& move : layered_book.get_moves(position, result.settings)) {
        result.moves.push_back({.book_move = move,
                                .annotation = layered_book.get_annotation(position.key(), move.move),
                                .evaluation = find_move_evaluation(layered_book, position, move.move),
                                .statistics = view.get_statistics(position.key(), move)});
        if (move.layer > 0) result.lower_layer_name = layered_book.layers()[move.layer].name();
    }
    if (options.count_reachable_positions && !result.moves.empty())
        fill_reachability(layered_book, options.memory, result);
    if (options.model != nullptr) result.predictions = list_predictions(*options.model, result);
    return result;
}

}  // namespace bookctl
