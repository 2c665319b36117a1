#pragma once

#include <book/book.hpp>
#include <filesystem>
#include <vector>

namespace sample {

/// Two disjoint sets of starting positions.
struct Openings {
    std::vector<book::Position> training;
    std::vector<book::Position> held_out;
};

/// Returns the positions with equal material 8 to 24 plies into the book at `path`, regardless of ratings.
/// A quarter of the positions at ply 8 are held out, with their continuations. Throws `book::Error` if either
/// set is empty.
Openings read_openings(const std::filesystem::path& path);

}  // namespace sample
