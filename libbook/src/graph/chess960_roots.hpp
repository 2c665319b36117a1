#pragma once

// The starting positions of Chess960 as roots of a book.

#include <vector>

#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace book {

inline constexpr int kChess960StartCount = 960;

/// Returns the starting position `number` in Scharnagl's numbering, in which 518 is the standard arrangement.
/// Precondition: `number` is from 0 to 959.
Position make_chess960_start(int number);

/// Returns the 960 starting positions, including the standard one, all with the variant `chess960`.
std::vector<Position> make_chess960_starts();

/// Returns the stored roots of `layered_book` that belong to `variant`. For `standard`, the standard starting
/// position is the first.
std::vector<Position> get_variant_roots(LayeredBook& layered_book, Variant variant);

/// Stores a root for each Chess960 starting position that has moves. For moves from a format without roots.
void add_chess960_roots(Transaction& transaction);

}  // namespace book
