#include "storage/record_validation.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "book/chess/game.hpp"
#include "storage/raw_access.hpp"
#include "storage/undo_chunk.hpp"

namespace book {
namespace {

void require_valid(bool condition) {
    if (!condition) throw_decode_error();
}

template <class Record>
concept SortedByMove = std::same_as<Record, MoveEntry> || std::same_as<Record, MoveLearningState> ||
                       std::same_as<Record, Evaluation>;

template <Table kTable>
void validate_records(Key key, RecordView<RecordOf<kTable>> records) {
    if constexpr (kTable == Table::roots) {
        require_valid(Position::from_fen(records.decode_single().fen).key() == key);
    } else if constexpr (kTable == Table::learned_games) {
        const LearnedGame learned_game = records.decode_single();
        Game game = Game::parse(learned_game.fen, "");
        for (const Move move : learned_game.moves) game.play(move);
    } else if constexpr (kTable == Table::reviews) {
        const std::vector<Review> reviews = records.to_vector();
        require_valid(std::ranges::adjacent_find(reviews, std::greater_equal{}) == reviews.end());
    } else if constexpr (SingleRecordTable<kTable>) {
        static_cast<void>(records.decode_single());
    } else if constexpr (SortedByMove<RecordOf<kTable>>) {
        int previous_code = -1;
        for (const auto& record : records) {
            require_valid(record.move.code() > previous_code);
            previous_code = record.move.code();
        }
    } else {
        static_cast<void>(records.to_vector());
    }
}

/// `allows_empty_values` is for an undo chunk, in which an empty value marks an absent key.
void validate_packed_records(Table table, const Page& page, bool allows_empty_values) {
    std::optional<Key> previous_key;
    for (PackedReader reader(page.records); reader; reader.next()) {
        require_valid(page.covers(reader.key()) && previous_key < reader.key());
        previous_key = reader.key();
        if (reader.value().empty()) {
            require_valid(allows_empty_values);
        } else if (table == Table::undo) {
            const UndoChunkView chunk = decode_undo_chunk(reader.value());
            validate_packed_records(chunk.table, {0, kMaxKey, chunk.packed}, true);
        } else {
            for_each_table([&]<Table kTable> {
                if constexpr (kTable != Table::undo) {
                    if (kTable == table)
                        validate_records<kTable>(reader.key(),
                                                 RawAccess::make_view<RecordOf<kTable>>(reader.value()));
                }
            });
        }
    }
}

}  // namespace

void validate_page(Table table, const Page& page) {
    validate_packed_records(table, page, false);
}

}  // namespace book
