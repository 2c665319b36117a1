#pragma once

// Handlers for the endpoints that modify the book, each like the subcommand of the same name. docs/web.md
// lists their parameters. Each throws `EditConflictError` if the parameter `revision` is stale.

#include "web/server/book_provider.hpp"
#include "web/server/query.hpp"

namespace bookctl {

http::Response handle_set(BookProvider& book_provider, const Query& query);
/// Adds the moves of the line, starting at the first one that is not in the book.
http::Response handle_add_line(BookProvider& book_provider, const Query& query);
http::Response handle_remove(BookProvider& book_provider, const Query& query);
http::Response handle_undo(BookProvider& book_provider, const Query& query);
http::Response handle_redo(BookProvider& book_provider, const Query& query);

}  // namespace bookctl
