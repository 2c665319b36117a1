#pragma once

#include <filesystem>
#include <vector>

#include "learning/learning.hpp"
#include "storage/editor.hpp"
#include "support/games.hpp"

namespace test {

/// Creates a book with the moves of `game_count` random games, some below the minimum rating. Returns a
/// report of each game as from a file.
inline std::vector<book::GameReport> create_random_book(const std::filesystem::path& file,
                                                        std::uint64_t game_count) {
    book::Store store(file, book::Store::Access::create);
    book::Transaction transaction(store, book::Transaction::Kind::undoable, "create");
    book::Editor editor(transaction);
    std::vector<book::GameReport> reports;
    for (std::uint64_t seed = 1; seed <= game_count; ++seed) {
        const book::Game game = generate_random_game(seed, 24, 4);
        for (std::size_t ply = 0; ply < game.moves().size(); ++ply) {
            editor.set_rating(game.keys()[ply], game.moves()[ply], book::Source::hand,
                              book::points(game.keys()[ply + 1] % 8 == 0 ? 0 : 6));
        }
        reports.push_back({make_learned_game(game.start(), game.moves(),
                                             seed % 2 == 0 ? book::Color::white : book::Color::black,
                                             seed % 3 == 0 ? book::Outcome::win : book::Outcome::loss),
                           seed % 7});
        reports.back().game.fingerprint = seed;
    }
    editor.flush();
    transaction.commit();
    return reports;
}

}  // namespace test
