#include "selection/layer_resolver.hpp"

namespace book {

bool LayerResolver::has_positive_rating(MoveEntryView entries) {
    for (const MoveEntry& entry : entries) {
        if (!is_placeholder(entry.source()) && entry.base() > Rating{}) return true;
    }
    return false;
}

void LayerResolver::add_overrides(MoveEntryView entries) {
    for (const MoveEntry& entry : entries) {
        if (!is_placeholder(entry.source()) && find_move(overrides_, entry.move) == nullptr)
            overrides_.push_back(entry);
    }
}

MoveEntryView LayerResolver::apply_overrides(MoveEntryView entries) {
    if (overrides_.empty()) return entries;
    std::vector<MoveEntry> combined = entries.to_vector();
    for (const MoveEntry& upper : overrides_) {
        MoveEntry& entry = find_or_insert_move(combined, upper.move);
        if (entry.counts.games() == 0) entry.counts = upper.counts;
        // Ratings of lower priority stay, so that clearing the override in a flattened book restores them.
        for (std::size_t i = index(upper.source()); i < kSourceCount; ++i)
            entry.ratings.erase(static_cast<Source>(i));
        entry.ratings.set(upper.source(), upper.base());
    }
    combined_.clear();
    combined_.add(0, combined);
    BatchCursor cursor(combined_);
    cursor.next();
    return cursor.records();
}

}  // namespace book
