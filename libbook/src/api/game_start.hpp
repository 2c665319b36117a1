#pragma once

#include <array>
#include <cassert>

#include "book/chess/position.hpp"

namespace book {

/// Returns whether `key` is the starting position or a position one ply after it.
inline bool is_game_start(Key key) {
    // A perfect hash: these eight bits are distinct among the 21 keys.
    static constexpr auto kGetSlotIndex = [](Key hashed) -> std::size_t { return hashed >> 2 & 255; };
    static const std::array<Key, 256> kKeys = [] {
        std::array<Key, 256> keys{};
        const Position start;
        keys[kGetSlotIndex(start.key())] = start.key();
        for (const Move move : start.legal_moves()) {
            const Key next_key = start.after(move).key();
            assert(keys[kGetSlotIndex(next_key)] == 0);
            keys[kGetSlotIndex(next_key)] = next_key;
        }
        return keys;
    }();
    return kKeys[kGetSlotIndex(key)] == key;
}

}  // namespace book
