#pragma once

#include <functional>
#include <span>

#include "storage/transaction.hpp"

namespace book {

/// Returns true to keep `stored` and discard `offered`.
using KeepEvaluationPredicate = std::function<bool(const Evaluation& stored, const Evaluation& offered)>;

/// Stores `evaluations` under their position keys, in order. Each replaces the stored evaluation of the same
/// move, unless `keep_stored` is set and returns true. Returns the number stored.
std::size_t store_evaluations(Transaction& transaction,
                              std::span<const std::pair<Key, Evaluation>> evaluations,
                              const KeepEvaluationPredicate& keep_stored = {});

}  // namespace book
