#include "storage/games/game_tables.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "book/error.hpp"
#include "storage/games/text_block.hpp"

namespace book {
namespace {

constexpr std::uint32_t kMaxGameBlockCount = std::numeric_limits<GameId>::max() / kGamesPerBlock;

}  // namespace

bool stores_games(Store& store) {
    return !store.is_empty(Table::game_attributes);
}

std::uint32_t count_game_blocks(Store& store) {
    const Snapshot snapshot(store);
    const auto has_block_from = [&](std::uint32_t block_number) {
        return Cursor<Table::game_attributes>(store, block_number).next();
    };
    const auto counts = std::views::iota(0U, kMaxGameBlockCount + 1);
    return *std::ranges::partition_point(counts.begin(), counts.end() - 1, has_block_from);
}

GameId get_first_game_id(std::uint64_t block_number) {
    if (block_number > kMaxGameBlockCount) {
        throw Error(ErrorCode::bad_input, "a book can store at most " + std::to_string(kMaxGameBlockCount) +
                                              " blocks of " + std::to_string(kGamesPerBlock) + " games");
    }
    return static_cast<GameId>(block_number) * kGamesPerBlock;
}

AttributeBlock read_attribute_block(Store& store, std::uint32_t block_number) {
    const std::optional<EncodedBlock> block = store.get<Table::game_attributes>(block_number);
    return block ? AttributeBlock::decode(block->bytes) : AttributeBlock();
}

std::vector<GameText> read_text_block(Store& store, std::uint32_t block_number) {
    const std::optional<EncodedBlock> block = store.get<Table::game_texts>(block_number);
    return block ? decode_text_block(block->bytes) : std::vector<GameText>();
}

void clear_stored_games(Transaction& transaction) {
    for (const Table table : {Table::game_attributes, Table::game_texts, Table::game_index})
        transaction.clear(table);
}

void retire_superseded_games(Transaction& transaction) {
    Store& store = transaction.store();
    RecordBatch<Table::game_attributes> changed_blocks;
    for (Cursor<Table::game_attributes> cursor(store); cursor.next();) {
        AttributeBlock block = AttributeBlock::decode(cursor.get_record().bytes);
        bool is_changed = false;
        for (const auto& [row_index, fingerprint] : block.unfinished_rows) {
            const auto plies = store.get<Table::games>(fingerprint).value_or(ImportedGame()).plies;
            std::uint8_t& sides = block.rows[row_index].attributes.counted_sides;
            const auto remaining_sides =
                static_cast<std::uint8_t>(sides & ((plies[0] > 0 ? 1 : 0) | (plies[1] > 0 ? 2 : 0)));
            is_changed |= std::exchange(sides, remaining_sides) != remaining_sides;
        }
        if (is_changed) changed_blocks.add(cursor.key(), EncodedBlock{block.encode()});
    }
    transaction.put(changed_blocks);
}

}  // namespace book
