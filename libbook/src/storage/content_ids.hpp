#pragma once

#include <cstdint>

namespace book {

/// Random numbers in a book's header. Unlike counters, they distinguish unrelated books, and copies of one
/// book that have diverged. A book of format version 1 has none, so they are derived from its file status.
struct ContentIds {
    std::uint64_t book = 0;    ///< Assigned once, and kept by copies.
    std::uint64_t moves = 0;   ///< Replaced by each commit that writes moves or stored games.
    std::uint64_t commit = 0;  ///< Replaced by each commit.

    bool operator==(const ContentIds&) const = default;
};

}  // namespace book
