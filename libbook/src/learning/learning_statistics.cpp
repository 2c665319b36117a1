#include "learning/learning_statistics.hpp"

#include <map>
#include <unordered_map>

#include "learning/learning_batch.hpp"
#include "selection/learning_rules.hpp"

namespace book {
namespace {

/// Calls `visit(id, game)` for each game that counts.
template <class Visit>
void for_each_learned_game(Store& store, Visit visit) {
    for (Cursor<Table::learned_games> cursor(store); cursor.next();) {
        const LearnedGame learned_game = cursor.get_record();
        if (learned_game.is_counted()) visit(cursor.key(), learned_game);
    }
}

using OpeningFamilies = std::unordered_map<Key, std::string>;

/// Returns the name of each named position, without its variation. A higher layer takes precedence.
OpeningFamilies read_opening_families(LayeredBook& layered_book) {
    OpeningFamilies families;
    for (Store& store : layered_book.layers()) {
        for (Cursor<Table::names> cursor(store); cursor.next();) {
            const std::string name = cursor.get_record().name;
            families.try_emplace(cursor.key(), name.substr(0, name.find(':')));
        }
    }
    return families;
}

/// Returns the last opening name of `game`, and the ply at which it got that name.
std::pair<std::string, std::size_t> classify_opening(const OpeningFamilies& families, const Game& game) {
    constexpr std::size_t kUnnamedPlies = 2;
    std::pair<std::string, std::size_t> found;
    for (std::size_t ply = 0; ply < game.keys().size(); ++ply) {
        const auto family = families.find(game.keys()[ply]);
        if (family != families.end() && family->second != found.first) found = {family->second, ply};
    }
    if (found.first.empty()) return {game.prefix(kUnnamedPlies).to_san(), kUnnamedPlies};
    return found;
}

}  // namespace

std::vector<RatingHistoryEntry> get_rating_history(LayeredBook& layered_book, const Position& position) {
    const LayeredBook::ReadScope read_scope(layered_book);
    const Key key = position.key();
    std::vector<MoveLearningState> states = layered_book.top().get<Table::learning>(key);
    std::vector<RatingHistoryEntry> history;
    if (states.empty()) return history;
    clear_game_effects(states);
    std::vector<Choice> choices;
    to_choices(layered_book.find_entries(key).entries, choices);
    remove_illegal_moves(choices, position);

    const auto get_rating = [&](Choice choice) {
        apply_learning({&choice, 1}, states);
        return choice.rating;
    };
    for_each_learned_game(layered_book.top(), [&](std::uint64_t id, const LearnedGame& game) {
        if (game.side != position.side_to_move()) return;
        const std::vector<Key> keys = get_credited_keys(game);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const std::uint16_t ply = game.credited_moves[i].ply;
            const Choice* choice = keys[i] == key ? find_move(choices, game.moves[ply]) : nullptr;
            if (choice == nullptr) continue;
            const Rating before = get_rating(*choice);
            if (apply_credited_move(states, choices, id, game, ply))
                history.push_back(
                    {game.played_time, choice->move, game.outcome, before, get_rating(*choice)});
        }
    });
    return history;
}

std::vector<OpeningResults> get_results_by_opening(LayeredBook& layered_book) {
    constexpr std::size_t kMaxNamedPlies = 40;
    const LayeredBook::ReadScope read_scope(layered_book);
    const OpeningFamilies families = read_opening_families(layered_book);
    std::map<std::pair<std::string, Color>, OpeningResults> by_name;
    for_each_learned_game(layered_book.top(), [&](std::uint64_t /*id*/, const LearnedGame& learned_game) {
        const Game game = to_game(learned_game, kMaxNamedPlies);
        const auto [name, plies] = classify_opening(families, game);
        OpeningResults& opening = by_name[{name, learned_game.side}];
        if (opening.results.games() == 0 || plies < opening.line.moves().size())
            opening = {name, learned_game.side, opening.results, game.prefix(plies)};
        opening.results.add(learned_game.outcome);
    });
    std::vector<OpeningResults> openings;
    openings.reserve(by_name.size());
    for (auto& [name, opening] : by_name) openings.push_back(std::move(opening));
    std::ranges::stable_sort(openings, std::greater{},
                             [](const OpeningResults& opening) { return opening.results.games(); });
    return openings;
}

}  // namespace book
