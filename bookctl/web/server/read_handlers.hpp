#pragma once

// Handlers for the endpoints that do not modify the book. docs/web.md lists their parameters and responses.

#include "web/server/book_provider.hpp"
#include "web/server/query.hpp"

namespace bookctl {

/// Returns all data for the board and the move table. Reads only the position and the line that leads to it.
http::Response handle_position(BookProvider& book_provider, const Query& query);
http::Response handle_counts(BookProvider& book_provider, const Query& query);
http::Response handle_lines(BookProvider& book_provider, const Query& query);
http::Response handle_ratings(BookProvider& book_provider, const Query& query);
http::Response handle_openings(BookProvider& book_provider, const Query& query);
http::Response handle_blunders(BookProvider& book_provider, const Query& query);
http::Response handle_polyglot(BookProvider& book_provider, const Query& query);
/// Returns the location of the Chess960 start position `number`.
http::Response handle_chess960(BookProvider& book_provider, const Query& query);
/// Returns the location that the moves or the PGN game in the body lead to.
http::Response handle_pasted_text(BookProvider& book_provider, const Query& query);

}  // namespace bookctl
