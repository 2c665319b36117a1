#pragma once

// Keeps stored games and their index consistent with the counts when a book is merged, pruned or salvaged.

#include "editing/merging.hpp"
#include "formats/stored_games/game_query.hpp"

namespace formats {

/// The stored games of some inputs of a merge cannot be kept.
class UnmergeableGamesError : public book::Error {
public:
    explicit UnmergeableGamesError(const std::string& message) : Error(book::ErrorCode::bad_input, message) {}
};

/// Calls `book::merge_books`, and replaces the stored games of `output` by those of `inputs` or, with
/// `drop_games`, by none. Throws `UnmergeableGamesError` if only some of the counted games are stored.
void merge_books_with_games(book::Transaction& transaction, book::LayeredBook& output,
                            book::LayeredBook& inputs, const book::MergeOptions& options,
                            bool drop_games = false);

/// Removes the moves that no longer have counts from the index, so that a later import starts them afresh.
void prune_game_index(book::Transaction& transaction);
/// Like `prune_game_index`, but reads only the buckets of the positions that the undoable `transaction` has
/// changed.
void prune_modified_index_buckets(book::Transaction& transaction);

/// Completes a salvage: ensures that no later game gets the id of a lost one, and prunes the index.
void repair_stored_games(book::Transaction& transaction);

/// Decodes all stored games and their index. Returns a message for each table with an invalid record.
std::vector<std::string> check_stored_games(book::Store& store);

}  // namespace formats
