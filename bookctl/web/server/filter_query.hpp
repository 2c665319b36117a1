#pragma once

#include "formats/stored_games/game_query.hpp"
#include "web/server/book_provider.hpp"
#include "web/server/query.hpp"

namespace bookctl {

/// Parses the parameters that are named after the filters of `import`. The items of `player` are separated by
/// semicolons, because names contain commas; those of other lists, by commas.
formats::GameFilter parse_filter(const Query& query);

/// Returns the games that the filters select in `layered_book`. The client sends the same filters for the
/// book and for the reference book, so they are ignored for one that stores no games.
formats::GameQuery parse_game_query(const Query& query, BookProvider& book_provider,
                                    book::LayeredBook& layered_book);

}  // namespace bookctl
