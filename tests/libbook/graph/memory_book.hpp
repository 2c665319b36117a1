#pragma once

// In-memory books for the tests of the graph, editing and analysis layers.

#include <set>

#include "book/chess/notation.hpp"
#include "storage/editor.hpp"
#include "support/books.hpp"

namespace test {

inline book::Key get_key_after(const std::string& moves) {
    return parse_line(moves).position().key();
}

inline book::Move get_last_move(const std::string& moves) {
    return parse_line(moves).moves().back();
}

inline std::string join_with_spaces(const auto& tokens) {
    std::string text;
    for (const std::string& token : tokens) text += (text.empty() ? "" : " ") + token;
    return text;
}

/// A one-layer book. Each `moves` argument is a line in SAN from the standard starting position.
class MemoryBook : public book::LayeredBook {
public:
    MemoryBook() : LayeredBook(book::Store::create_in_memory("memory")) {}

    /// Calls `change(transaction)` and commits.
    MemoryBook& write(const std::function<void(book::Transaction&)>& change) {
        book::Transaction transaction(top(), book::Transaction::Kind::unlogged);
        change(transaction);
        transaction.commit();
        return *this;
    }

    /// Calls `change(editor)` and commits.
    MemoryBook& edit(const std::function<void(book::Editor&)>& change) {
        return write([&](book::Transaction& transaction) {
            book::Editor editor(transaction);
            change(editor);
            editor.flush();
        });
    }

    /// Rates every move of `moves`.
    MemoryBook& rate_line(const std::string& moves, int rating = 7,
                          book::Source source = book::Source::book) {
        return rate_from_ply(parse_line(moves), 0, rating, source);
    }

    /// Rates only the last move of `moves`.
    MemoryBook& rate_move(const std::string& moves, int rating = 7,
                          book::Source source = book::Source::book) {
        const book::Game line = parse_line(moves);
        return rate_from_ply(line, line.moves().size() - 1, rating, source);
    }

    /// Adds `game_count` drawn games to the counts of every move of `moves`.
    MemoryBook& add_games(const std::string& moves, std::uint64_t game_count) {
        const book::Game line = parse_line(moves);
        return write([&](book::Transaction& transaction) {
            for (std::size_t ply = 0; ply < line.moves().size(); ++ply) {
                std::vector<book::MoveEntry> entries = top().get_entries(line.keys()[ply]);
                find_or_insert_move(entries, line.moves()[ply]).counts.add(book::Outcome::draw, game_count);
                rate_by_counts(entries);
                transaction.put<book::Table::moves>(line.keys()[ply], entries);
            }
        });
    }

    /// Stores an evaluation of the position after `moves`, with `best_move` in SAN.
    MemoryBook& evaluate(const std::string& moves, int white_centipawns, const std::string& best_move) {
        const book::Position position = parse_line(moves).position();
        const int sign = position.side_to_move() == book::Color::white ? 1 : -1;
        return write([&](book::Transaction& transaction) {
            transaction.put<book::Table::evaluations>(
                position.key(),
                book::Evaluation{{}, sign * white_centipawns, 1, "test", parse_move(position, best_move)});
        });
    }

    /// Returns the base ratings in the position after `moves`, sorted as text: `d4=5 e4=7`.
    std::string format_ratings(const std::string& moves) {
        const book::Position position = parse_line(moves).position();
        std::set<std::string> tokens;
        for (const book::MoveEntry& entry : top().get_entries(position.key()))
            tokens.insert(to_san(position, entry.move) + "=" + to_string(entry.base()));
        return join_with_spaces(tokens);
    }

private:
    MemoryBook& rate_from_ply(const book::Game& line, std::size_t first_ply, int rating,
                              book::Source source) {
        return edit([&](book::Editor& editor) {
            for (std::size_t ply = first_ply; ply < line.moves().size(); ++ply)
                editor.set_rating(line.keys()[ply], line.moves()[ply], source, book::points(rating));
        });
    }
};

}  // namespace test
