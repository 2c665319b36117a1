#pragma once

// Access to the blocks of stored games. A block has the same key in `game_attributes` and `game_texts`.

#include "storage/games/attribute_block.hpp"
#include "storage/transaction.hpp"

namespace book {

/// A book stores its games if it has a block of them.
bool stores_games(Store& store);
/// Returns 1 + the highest block number, or 0.
std::uint32_t count_game_blocks(Store& store);
/// Returns the first id of the block `block_number`. Throws `Error` if it exceeds the range of `GameId`.
GameId get_first_game_id(std::uint64_t block_number);

// The next two functions return an empty block if a salvage has lost it.
AttributeBlock read_attribute_block(Store& store, std::uint32_t block_number);
std::vector<GameText> read_text_block(Store& store, std::uint32_t block_number);

/// Removes all stored games and their index.
void clear_stored_games(Transaction& transaction);
/// Removes the sides that the table `games` no longer counts from the unfinished stored games.
void retire_superseded_games(Transaction& transaction);

}  // namespace book
