#pragma once

#include "editing/annotations.hpp"
#include "support/books.hpp"

namespace test {

/// Adds `moves` to `forest` as a new tree from the standard starting position. Returns the id of the last
/// move.
inline book::AnnotatedMoveForest::Id add_forest_line(book::AnnotatedMoveForest& forest,
                                                     const std::string& moves,
                                                     std::size_t variation_depth = 0) {
    const book::Game line = parse_line(moves);
    book::Position position;
    const auto start = forest.add_start(position);
    auto id = book::AnnotatedMoveForest::kNone;
    for (const book::Move move : line.moves())
        id = forest.add_move(start, id, position, move, variation_depth);
    return id;
}

}  // namespace test
