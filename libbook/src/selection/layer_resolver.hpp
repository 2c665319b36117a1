#pragma once

#include <algorithm>
#include <vector>

#include "storage/record_batch.hpp"

namespace book {

struct LayerLookup {
    MoveEntryView entries;  ///< Valid until the next lookup.
    std::size_t layer = 0;  ///< Index of the supplying layer; 0 is the top.
};

/// Combines the layers' entries for one position. The highest layer with a move that is rated above 0 and is
/// no placeholder supplies the moves. The bans and zeros of the layers above it override its ratings.
class LayerResolver {
public:
    /// Calls `get_entries(layer)` from the top down, and only as far as needed.
    template <class GetEntries>
    LayerLookup resolve(std::size_t layer_count, GetEntries get_entries) {
        if (layer_count == 1) return {get_entries(0), 0};
        overrides_.clear();
        LayerLookup fallback;
        for (std::size_t layer = 0; layer < layer_count; ++layer) {
            const MoveEntryView entries = get_entries(layer);
            if (has_positive_rating(entries)) return {apply_overrides(entries), layer};
            add_overrides(entries);
            if (fallback.entries.empty()) fallback = {entries, layer};
        }
        return {apply_overrides(fallback.entries), fallback.layer};
    }

private:
    static bool has_positive_rating(MoveEntryView entries);
    void add_overrides(MoveEntryView entries);
    MoveEntryView apply_overrides(MoveEntryView entries);

    std::vector<MoveEntry> overrides_;
    RecordBatch<Table::moves> combined_;
};

}  // namespace book
