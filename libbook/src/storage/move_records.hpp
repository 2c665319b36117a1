#pragma once

// Lookup in the records of one position, for every record type that has a member `move`.

#include <algorithm>
#include <vector>

#include "book/chess/types.hpp"

namespace book {

/// Returns the first element of `records` for `move`, or null.
template <class Records>
auto* find_move(Records& records, Move move) noexcept {
    const auto found = std::ranges::find(records, move, [](const auto& record) { return record.move; });
    return found == records.end() ? nullptr : &*found;
}

/// Returns the element for `move`, which is inserted if absent. Precondition: `records` is sorted by move.
template <class Record>
Record& find_or_insert_move(std::vector<Record>& records, Move move) {
    auto found = std::ranges::lower_bound(records, move, {}, &Record::move);
    if (found == records.end() || found->move != move) {
        found = records.emplace(found);
        found->move = move;
    }
    return *found;
}

}  // namespace book
