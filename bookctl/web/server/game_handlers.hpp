#pragma once

// Handlers for the endpoints that query games. docs/web.md lists their parameters and responses.

#include "web/server/book_provider.hpp"
#include "web/server/query.hpp"

namespace bookctl {

http::Response handle_games(BookProvider& book_provider, const Query& query);
http::Response handle_game(BookProvider& book_provider, const Query& query);
http::Response handle_years(BookProvider& book_provider, const Query& query);
/// Returns the coverage of the book against the reference book, or null if there is no reference book.
http::Response handle_gaps(BookProvider& book_provider, const Query& query);

}  // namespace bookctl
