#pragma once

// Random books, and a naive model of their graph, for property tests.

#include <map>
#include <set>

#include "graph/missing_move.hpp"
#include "libbook/graph/memory_book.hpp"
#include "support/property.hpp"

namespace test {

/// Within a property: returns a line of up to 7 plies from so few moves that transpositions and cycles are
/// common.
inline book::Game generate_transposing_line() {
    static const std::set<std::string> kMoves = {"g1f3", "f3g1", "e2e3", "d2d3", "g8f6", "f6g8", "e7e6"};
    book::Game line;
    for (std::size_t ply_count = 1 + generate_index(7); line.moves().size() < ply_count;) {
        std::vector<book::Move> moves = line.position().legal_moves();
        std::erase_if(moves,
                      [&](book::Move move) { return !kMoves.contains(to_uci(line.position(), move)); });
        line.play(moves.at(generate_index(moves.size())));
    }
    return line;
}

/// A book as a map from position to moves.
struct ModelBook {
    /// The first move, the second move or null, and the target.
    using Edge = std::tuple<book::Move, book::Move, book::Key>;
    using Graph = std::map<book::Key, std::set<Edge>>;

    std::map<book::Key, std::vector<book::Choice>> moves_by_key;

    /// Within a property: returns the moves of a few random lines, with about one in four omitted.
    static ModelBook generate() {
        ModelBook model;
        for (std::size_t line_count = 1 + generate_index(6); line_count > 0; --line_count) {
            const book::Game line = generate_transposing_line();
            for (std::size_t ply = 0; ply < line.moves().size(); ++ply) {
                if (generate_index(4) == 0) continue;
                find_or_insert_move(model.moves_by_key[line.keys()[ply]], line.moves()[ply]).base =
                    book::points(3 + static_cast<int>(generate_index(5)));
            }
        }
        return model;
    }

    [[nodiscard]] MemoryBook to_book() const {
        MemoryBook result;
        result.edit([&](book::Editor& editor) {
            for (const auto& [key, choices] : moves_by_key) {
                for (const book::Choice& choice : choices)
                    editor.set_rating(key, choice.move, book::Source::book, choice.base);
            }
        });
        return result;
    }

    /// Returns the reachable positions and their edges by the rules of "Missing moves" in docs/editing.md.
    [[nodiscard]] Graph build_graph() const {
        Graph first_pass;
        add_subgraph(first_pass, book::Position(), nullptr);
        Graph graph;
        add_subgraph(graph, book::Position(), &first_pass);
        return graph;
    }

private:
    [[nodiscard]] book::MoveCoverage classify(const book::Position& position, book::Move move) const {
        const auto stored = moves_by_key.find(position.key());
        return classify_move(position, move,
                             stored == moves_by_key.end() ? std::span<const book::Choice>() : stored->second,
                             [&](book::Key key) { return moves_by_key.contains(key); });
    }

    void add_subgraph(Graph& graph, const book::Position& position, const Graph* first_pass) const {
        if (!graph.try_emplace(position.key()).second) return;
        const auto add_edge = [&](book::Move first, book::Move second, const book::Position& target) {
            graph[position.key()].emplace(first, second, target.key());
            add_subgraph(graph, target, first_pass);
        };
        for (const book::Move move : position.legal_moves()) {
            const book::Position next = position.after(move);
            const book::MoveCoverage coverage = classify(position, move);
            if (coverage == book::MoveCoverage::connecting) {
                if (!moves_by_key.contains(position.key()) ||
                    (first_pass != nullptr && !first_pass->contains(next.key())))
                    add_edge(move, {}, next);
            } else if (coverage == book::MoveCoverage::stored && moves_by_key.contains(next.key())) {
                add_edge(move, {}, next);
            } else if (coverage == book::MoveCoverage::stored) {
                for (const book::Move reply : next.legal_moves()) {
                    if (classify(next, reply) == book::MoveCoverage::connecting)
                        add_edge(move, reply, next.after(reply));
                }
            }
        }
    }
};

}  // namespace test
