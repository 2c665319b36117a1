#pragma once

#include "storage/transaction.hpp"

namespace book {

/// Appends the pages of `table` in `source` to that table in `transaction`, without decoding their records.
/// Throws `Error` unless their keys follow those already there. Precondition: `transaction` is not undoable,
/// and only this function has written to the table.
void append_table(Transaction& transaction, Store& source, Table table);

}  // namespace book
