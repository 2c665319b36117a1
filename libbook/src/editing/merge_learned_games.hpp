#pragma once

#include <span>

#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace book {

/// Learns the games of `sources` that `output` lacks, so a repeated call changes nothing. `transaction` must
/// be on the top layer of `output`.
void merge_learned_games(Transaction& transaction, LayeredBook& output, std::span<Store* const> sources);

}  // namespace book
