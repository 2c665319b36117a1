#include "editing/pruning.hpp"

#include <algorithm>
#include <utility>

#include "storage/conditional_rating.hpp"
#include "storage/editor.hpp"
#include "storage/game_ratings.hpp"

namespace book {
namespace {

using PositionMove = std::pair<Key, Move>;

/// Returns the moves that have a comment, a NAG or a shape, in ascending order.
std::vector<PositionMove> list_commented_moves(Store& store) {
    std::vector<PositionMove> moves;
    for (Cursor<Table::comments> cursor(store); cursor.next();) {
        for (const Annotation& annotation : cursor.records()) {
            if (annotation.has_commentary()) moves.emplace_back(cursor.key(), annotation.move);
        }
    }
    return moves;
}

/// True for a ban, and for a 0 from annotations, an engine or a manual edit. Without such an entry, an import
/// or a lower layer would make the move playable.
bool is_rejected_by_author(const MoveEntry& entry) noexcept {
    return entry.base().banned() || (entry.base() == Rating{} && entry.source() >= Source::notes);
}

/// Adds the positions from `first_key` to `batch`, without their counts and `games` ratings, until it has
/// `max_bytes`. Returns the next key, if any.
std::optional<Key> read_without_counts(Store& store, Key first_key, std::size_t max_bytes,
                                       RecordBatch<Table::moves>& batch) {
    std::vector<MoveEntry> entries;
    for (Cursor<Table::moves> cursor(store, first_key); cursor.next();) {
        if (batch.size_bytes() >= max_bytes) return cursor.key();
        cursor.records().decode_into(entries);
        for (MoveEntry& entry : entries) {
            entry.counts = {};
            entry.ratings.erase(Source::games);
        }
        std::erase_if(entries, [](const MoveEntry& entry) { return entry.ratings.empty(); });
        apply_conditional_ratings(entries);
        batch.add(cursor.key(), entries);
    }
    return std::nullopt;
}

}  // namespace

void remove_matching_moves(Transaction& transaction, const MovePredicate& should_remove) {
    constexpr std::size_t kBatchBytes = 1 << 18;
    Store& store = transaction.store();
    Editor editor(transaction);
    const std::vector<Key> dependent_keys = get_keys_with_dependent_records(store);
    auto next_dependent_key = dependent_keys.begin();
    std::uint64_t position_index = 0;
    std::vector<MoveEntry> entries;
    // Adds the changed positions from `first_key` to `batch`, until it is full. Returns the next key, if any.
    const auto fill_batch = [&](Key first_key, RecordBatch<Table::moves>& batch) -> std::optional<Key> {
        for (Cursor<Table::moves> cursor(store, first_key); cursor.next(); ++position_index) {
            const Key key = cursor.key();
            if (batch.size_bytes() >= kBatchBytes) return key;
            while (next_dependent_key != dependent_keys.end() && *next_dependent_key < key)
                ++next_dependent_key;
            cursor.records().decode_into(entries);
            std::optional<Rating> removed_rating;
            const std::size_t removed_count = std::erase_if(entries, [&](const MoveEntry& entry) {
                if (!should_remove(position_index, key, entry)) return false;
                removed_rating = std::max(removed_rating, entry.ratings.get(Source::games));
                if (entry.counts.games() > 0) transaction.set_count_effect(LogEntry::CountEffect::incomplete);
                if (next_dependent_key != dependent_keys.end() && *next_dependent_key == key)
                    editor.remove_dependent_records(key, entry.move);
                return true;
            });
            if (removed_count == 0) continue;
            rate_after_removal(transaction, entries, removed_rating);
            batch.add(key, entries);
        }
        return std::nullopt;
    };
    for (std::optional<Key> first_key = 0; first_key;) {
        RecordBatch<Table::moves> batch;
        first_key = fill_batch(*first_key, batch);
        transaction.put(batch);
        editor.flush();
    }
}

void prune_matching_moves(Transaction& transaction, const MovePredicate& should_remove) {
    const std::vector<PositionMove> commented_moves = list_commented_moves(transaction.store());
    remove_matching_moves(transaction, [&](std::uint64_t position_index, Key key, const MoveEntry& entry) {
        return should_remove(position_index, key, entry) && !is_rejected_by_author(entry) &&
               !std::ranges::binary_search(commented_moves, PositionMove(key, entry.move));
    });
}

void replace_counts(Transaction& transaction, const std::function<void()>& add_counts) {
    constexpr std::size_t kBatchBytes = 1 << 20;
    Store& store = transaction.store();
    std::vector<PositionMove> commented_moves = list_commented_moves(store);
    std::erase_if(commented_moves, [&](const PositionMove& commented) {
        const std::vector<MoveEntry> entries = store.get_entries(commented.first);
        return find_move(entries, commented.second) == nullptr;
    });

    transaction.clear(Table::games);
    for (std::optional<Key> first_key = 0; first_key;) {
        RecordBatch<Table::moves> batch;
        first_key = read_without_counts(store, *first_key, kBatchBytes, batch);
        transaction.put(batch);
    }
    add_counts();
    transaction.set_count_effect(LogEntry::CountEffect::complete);

    Editor editor(transaction);
    for (const auto& [key, move] : commented_moves) {
        if (find_move(editor.get_entries(key), move) == nullptr)
            editor.set_rating(key, move, Source::hand_placeholder, {});
    }
    editor.flush();
}

}  // namespace book
