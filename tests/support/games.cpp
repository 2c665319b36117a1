#include "support/games.hpp"

#include <algorithm>
#include <random>
#include <sstream>

namespace test {

book::Game generate_random_game(std::uint64_t seed, std::size_t plies, std::size_t width) {
    std::mt19937_64 rng(seed);
    book::Game game;
    while (game.moves().size() < plies) {
        const std::vector<book::Move> moves = game.position().legal_moves();
        if (moves.empty()) break;
        game.play(moves[rng() % std::min(width, moves.size())]);
    }
    return game;
}

std::string make_pgn_game(const std::string& moves, const std::string& result, TagValues tags) {
    const std::vector<std::pair<std::string, std::string>> roster = {
        {"Event", "Test"},  {"Site", "?"},     {"Date", "2024.03.15"}, {"Round", "1"},
        {"White", "Alpha"}, {"Black", "Beta"}, {"Result", result}};
    std::string text;
    const auto write = [&](const std::string& name, const std::string& value) {
        text += "[" + name + " \"" + value + "\"]\n";
    };
    for (const auto& [name, default_value] : roster) {
        const auto override_tag = tags.extract(name);
        write(name, override_tag ? override_tag.mapped() : default_value);
    }
    for (const auto& [name, value] : tags) write(name, value);
    return text + "\n" + moves + " " + result + "\n\n";
}

std::string generate_random_pgn(int first, int count, std::size_t plies) {
    std::string text;
    for (int number = first; number < first + count; ++number) {
        text += make_pgn_game(generate_random_game(static_cast<std::uint64_t>(number), plies, 6).to_san(),
                              std::string(to_string(static_cast<book::Result>(number % 3))),
                              {{"Round", std::to_string(number)}});
    }
    return text;
}

std::string repeat_text(std::string_view text, std::size_t times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

std::string replace_text(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t offset = 0; (offset = text.find(from, offset)) != std::string::npos; offset += to.size())
        text.replace(offset, from.size(), to);
    return text;
}

std::vector<std::string> split_lines(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) lines.push_back(line);
    return lines;
}

}  // namespace test
