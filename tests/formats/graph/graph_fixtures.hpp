#pragma once

#include <array>

#include "formats/graph/position_graph.hpp"
#include "libbook/graph/model_book.hpp"

namespace test {

/// Within a property: returns a limit at which a small book spills entirely, partly or not at all.
inline formats::MemoryLimit generate_memory_limit() {
    constexpr auto kSizes = std::to_array<std::size_t>({1, 2 << 10, 16 << 10, formats::kDefaultMemoryBytes});
    return {.bytes = kSizes.at(generate_index(kSizes.size()))};
}

inline book::Key get_slot_key(const formats::PositionTable& table, formats::PositionTable::SlotIndex slot) {
    return formats::PositionTable::Reader(table).get_slot(slot).key;
}

}  // namespace test
