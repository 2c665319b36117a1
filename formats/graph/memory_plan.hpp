#pragma once

#include <algorithm>
#include <cstdint>

#include "formats/graph/memory_limit.hpp"
#include "formats/io/external_sorter.hpp"
#include "formats/io/record_cache.hpp"

namespace formats {

/// A part of the working memory, in percent. Those that exist at the same time add up to at most 100.
enum class MemoryShare : std::uint8_t {
    // For the lifetime of a graph.
    slots = 18,
    long_entries = 10,
    nodes = 30,
    edge_offsets = 8,
    cross_edges = 2,
    // While it is built, there are two of each of the first three. Later steps reuse these 32%.
    level_positions = 5,
    sorter = 9,
    level_edges = 2,
    node_values = 12,  ///< For a file with a value for each node, and again for its cache.
    cache = 1,
};

/// Divides a `MemoryLimit` among the data structures of a traversal. Each of them stays in memory if it fits
/// in its share, and otherwise spills to a temporary file.
class MemoryPlan {
public:
    /// `position_count` is an upper bound of the number of positions in the book.
    MemoryPlan(MemoryLimit limit, std::uint64_t position_count);

    /// The size of the Bloom filter, which is always in memory.
    [[nodiscard]] std::uint64_t filter_bytes() const noexcept { return filter_bytes_; }
    /// Each thread needs buffers of its own.
    [[nodiscard]] int max_thread_count() const noexcept;
    [[nodiscard]] std::size_t get_bytes(MemoryShare share) const noexcept {
        return working_bytes_ * static_cast<std::size_t>(share) / 100;
    }

    template <class Record>
    [[nodiscard]] RecordFile<Record> make_file(MemoryShare share) const {
        return {limit_.temporary_directory, get_bytes(share)};
    }
    template <class Record, class Order = ByUniformKey>
    [[nodiscard]] ExternalSorter<Record, Order> make_sorter(MemoryShare share = MemoryShare::sorter) const {
        // A quarter each for the input, its sorted copy, the runs and the readers.
        const std::size_t bytes = get_bytes(share) / 4;
        return {SortBudget{bytes, limit_.temporary_directory}, bytes};
    }
    /// Returns a read-only cache of `file`, with at most `max_bytes`, that reads `block_bytes` at a time.
    template <class Record>
    [[nodiscard]] RecordCache<const Record> make_cache(const RecordFile<Record>& file, std::size_t max_bytes,
                                                       std::size_t block_bytes) const {
        return {file, std::min(max_bytes, 2 * get_bytes(MemoryShare::cache)), block_bytes};
    }
    /// Returns a cache for accesses to `file` in ascending order of indexes.
    template <class Record>
    [[nodiscard]] RecordCache<const Record> make_scan_cache(const RecordFile<Record>& file) const {
        constexpr std::size_t kBlockBytes = 8 << 10;
        return make_cache(file, 2 * kBlockBytes, kBlockBytes);
    }

private:
    MemoryLimit limit_;
    std::uint64_t filter_bytes_;
    std::size_t working_bytes_;
};

}  // namespace formats
