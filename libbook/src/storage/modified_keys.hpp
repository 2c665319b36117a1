#pragma once

#include <vector>

#include "storage/transaction.hpp"

namespace book {

/// Returns the keys of `table` that `transaction` has written, in ascending order, from its undo data.
/// Precondition: `transaction` and `table` are undoable, and the book is not new.
std::vector<Key> list_modified_keys(Transaction& transaction, Table table);

}  // namespace book
