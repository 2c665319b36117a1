#include "storage/statistics.hpp"

#include "base/crc32.hpp"
#include "storage/raw_access.hpp"

namespace book {
namespace {

template <Table kTable>
std::uint64_t count_records(Store& store) {
    std::uint64_t count = 0;
    for (Cursor<kTable> cursor(store); cursor.next();)
        count += static_cast<std::uint64_t>(std::ranges::distance(cursor.records()));
    return count;
}

std::uint64_t count_comments(Store& store) {
    std::uint64_t count = 0;
    for (Cursor<Table::comments> cursor(store); cursor.next();) {
        for (const Annotation& annotation : cursor.records()) count += annotation.text.empty() ? 0U : 1U;
    }
    return count;
}

}  // namespace

std::size_t count_learned_games(Store& store) {
    std::size_t count = 0;
    for (Cursor<Table::learned_games> cursor(store); cursor.next();)
        count += cursor.get_record().is_counted() ? 1U : 0U;
    return count;
}

BookStatistics compute_statistics(Store& store) {
    const Snapshot snapshot(store);
    BookStatistics statistics;
    statistics.metadata = store.get_metadata();
    for (RawCursor cursor(store, Table::moves); const auto packed = cursor.read_next_page();) {
        statistics.fingerprint = compute_crc32(*packed, statistics.fingerprint);
        for (PackedReader reader(*packed); reader; reader.next()) {
            for (const MoveEntry& entry : RawAccess::make_view<MoveEntry>(reader.value())) {
                ++statistics.moves_by_source[index(entry.source())];
                statistics.banned_move_count += entry.base().banned() ? 1U : 0U;
                statistics.max_rating = std::max(statistics.max_rating, entry.base());
                statistics.max_move_game_count =
                    std::max(statistics.max_move_game_count, entry.counts.games());
            }
        }
    }
    statistics.learned_game_count = count_learned_games(store);
    statistics.comment_count = count_comments(store);
    statistics.evaluation_count = count_records<Table::evaluations>(store);
    statistics.opening_name_count = count_records<Table::names>(store);
    statistics.root_count = count_records<Table::roots>(store);
    return statistics;
}

}  // namespace book
