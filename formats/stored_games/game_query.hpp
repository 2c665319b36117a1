#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "book/error.hpp"
#include "formats/pgn/filter.hpp"
#include "selection/layered_book.hpp"

namespace formats {

class AttributeColumns;

/// Keeps the game attributes of books between queries, until a book changes. It is thread-safe.
class GameCache {
public:
    /// Returns the columns of the state of `store` that its current transaction sees.
    std::shared_ptr<AttributeColumns> get_columns(book::Store& store);

private:
    struct Entry {
        std::filesystem::path path;
        std::uint64_t content_id;
        std::shared_ptr<AttributeColumns> columns;
    };

    std::mutex mutex_;
    std::vector<Entry> entries_;  ///< One for each path.
};

/// Selects among the stored games of a book.
struct GameQuery {
    GameFilter filter{};
    GameCache* cache = nullptr;  ///< Optional; for a process that runs many queries.
};

/// A book has counts of games that it does not store, or no layer stores games.
class GamesNotStoredError : public book::Error {
public:
    explicit GamesNotStoredError(const std::string& message) : Error(book::ErrorCode::bad_input, message) {}
};

/// Returns whether any layer of `layered_book` stores its games.
bool stores_games(book::LayeredBook& layered_book);
/// Returns whether any of `entries`, a range of `book::MoveEntry`, has counts.
bool has_games(const auto& entries) {
    return std::ranges::any_of(entries,
                               [](const book::MoveEntry& entry) { return entry.counts.games() > 0; });
}

[[noreturn]] void throw_unstored_counts_error(const std::string& book_name);
/// Throws `GamesNotStoredError` if `store` has counts or imported games but stores none. It may read the
/// whole book.
void require_no_unstored_games(book::Store& store);

}  // namespace formats
