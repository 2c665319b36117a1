#include "operations/hidden_moves.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <ranges>
#include <unordered_set>

#include "book/chess/notation.hpp"
#include "operations/number_format.hpp"
#include "operations/text_format.hpp"

namespace bookctl {
namespace {

/// A position with the entries that it has after the edit.
struct EditedPosition {
    book::Game line;
    std::vector<book::MoveEntry> entries;
};

std::vector<HiddenMoves> list_hidden_moves(book::LayeredBook& layered_book,
                                           std::span<const EditedPosition> positions) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const book::ResolvedSettings settings = layered_book.resolve_settings({});
    std::vector<HiddenMoves> hidden;
    for (const auto& [line, entries] : positions) {
        std::vector<book::Move> moves;
        for (const book::BookMove& move : layered_book.get_moves(line.position(), settings)) {
            const book::MoveEntry* entry = find_move(entries, move.move);
            // A placeholder in the top layer keeps the move listed, but hides its rating.
            if (entry == nullptr || (is_placeholder(entry->source()) && !is_placeholder(move.source)))
                moves.push_back(move.move);
        }
        if (!moves.empty()) hidden.push_back({line, std::move(moves)});
    }
    return hidden;
}

}  // namespace

std::vector<HiddenMoves> find_hidden_moves(book::LayeredBook& layered_book, const book::Game& line,
                                           const book::ManualEdit& edit) {
    if (!edit.rating || *edit.rating <= book::Rating{}) return {};
    EditedPosition position{line, layered_book.top().get_entries(line.position().key())};
    find_or_insert_move(position.entries, edit.move).ratings.set(book::Source::hand, *edit.rating);
    return list_hidden_moves(layered_book, {&position, 1});
}

std::vector<HiddenMoves> find_hidden_moves(const BookPaths& book_paths, AddAnnotationsOptions options) {
    if (book_paths.lower_layer_paths.empty()) return {};
    book::LayeredBook layered_book = open_layered_book(book_paths);
    auto& layers = layered_book.layers();
    std::vector<EditedPosition> positions;
    options.dry_run = true;
    options.on_diagnostic = [](const formats::Diagnostic& /*diagnostic*/) {};
    options.on_applied = [&](book::Store& edited_top, const book::AnnotatedMoveForest& forest,
                             const book::AddReport& /*report*/) {
        book::LayerResolver resolver;
        std::unordered_set<book::Key> visited_keys;
        for (book::AnnotatedMoveForest::Id id = 0; id < forest.nodes().size(); ++id) {
            const book::Key key = forest[id].key;
            const auto has_position = [&](book::Store& store) {
                return store.contains(book::Table::moves, key);
            };
            if (std::ranges::none_of(layers | std::views::drop(1), has_position) ||
                !visited_keys.insert(key).second)
                continue;
            const book::LayerLookup lookup = resolver.resolve(layers.size(), [&](std::size_t layer) {
                return (layer == 0 ? edited_top : layers[layer]).get_view<book::Table::moves>(key);
            });
            positions.push_back({forest.get_line_before(id), lookup.entries.to_vector()});
        }
    };
    add_annotations(options);
    return list_hidden_moves(layered_book, positions);
}

std::string describe_hidden_moves(std::span<const HiddenMoves> hidden) {
    constexpr std::size_t kMaxListedCount = 8;
    assert(!hidden.empty());
    const auto& [line, moves] = hidden.front();
    std::vector<std::string> names;
    for (const book::Move move : moves | std::views::take(kMaxListedCount))
        names.push_back(to_san(line.position(), move));
    if (moves.size() > names.size()) names.push_back(fmt::format("{} more", moves.size() - names.size()));
    const std::string line_text = format_line(line);
    return fmt::format(
        "This hides the lower book's {} {} {}{}.", moves.size() == 1 ? "move" : "moves",
        fmt::join(names, ", "), line_text.empty() ? "in the starting position" : "after " + line_text,
        hidden.size() == 1 ? "" : ", and its moves in " + format_count(hidden.size() - 1, "other position"));
}

}  // namespace bookctl
