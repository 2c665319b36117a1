#include "support/books.hpp"

#include <sstream>

#include "editing/manual_edit.hpp"

namespace test {

void set_ratings(const std::filesystem::path& file, const std::string& line, const std::string& ratings) {
    const book::Game game = book::Game::parse("", line);
    std::vector<book::ManualEdit> edits;
    std::istringstream tokens(ratings);
    for (std::string token; tokens >> token;) {
        const std::size_t separator = token.rfind('=');
        edits.push_back({parse_move(game.position(), token.substr(0, separator)),
                         book::Rating::parse(token.substr(separator + 1))});
    }
    book::Store store(file, book::Store::Access::create);
    apply_manual_edits(store, game, edits, "set");
}

std::filesystem::path create_example_book(const std::filesystem::path& file) {
    set_ratings(file, "", "e4=7 d4=7 c4=6 Nf3=5 b3=3 f4=3 b4=2 g3=2 Nc3=1 e3=1 g4=1 d3=0 c3=0 a3=0 h3=0");
    set_ratings(file, "e4 c5", "Nf3=7 Nc3=6 c3=5 f4=3 c4=3 d4=3 g3=1 b3=1 Ne2=1 b4=1 Bc4=0 Bb5=0 d3=0 a3=0");
    set_ratings(file, "e4 c5 Nc3 e6", "f4=6 Nf3=6 g3=5 Bc4=4 Nge2=2 d4=0");
    return file;
}

book::Game parse_line(const std::string& moves) {
    return book::Game::parse("", moves);
}

ByMove get_chances_after(const book::Book& book, const std::string& moves) {
    const book::Game game = parse_line(moves);
    ByMove chances;
    for (const book::BookMove& move : book.moves(game)) {
        if (move.chance > 0) chances[to_san(game.position(), move.move)] = move.chance;
    }
    return chances;
}

std::string get_playable_moves(const book::Book& book, const std::string& moves) {
    std::string text;
    for (const auto& [san, chance] : get_chances_after(book, moves)) text += (text.empty() ? "" : " ") + san;
    return text;
}

std::string get_ratings_along(const book::Book& book, const std::string& moves, book::Color side) {
    const book::Game game = parse_line(moves);
    std::string text;
    for (std::size_t ply = book::index(side); ply < game.moves().size(); ply += 2) {
        const std::vector<book::BookMove> book_moves = book.moves(game.prefix(ply).position());
        if (const book::BookMove* move = find_move(book_moves, game.moves()[ply]))
            text += (text.empty() ? "" : " ") + to_string(move->rating);
    }
    return text;
}

std::optional<book::ErrorCode> get_error_code(const std::function<void()>& call) {
    try {
        call();
    } catch (const book::Error& error) {
        return error.code();
    }
    return std::nullopt;
}

}  // namespace test
