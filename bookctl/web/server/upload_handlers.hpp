#pragma once

// Handlers for an uploaded file. docs/web.md lists their parameters. The edits throw `EditConflictError` if
// the parameter `revision` is stale.

#include "web/server/book_provider.hpp"
#include "web/server/query.hpp"

namespace bookctl {

/// Adds the annotations of a PGN file, or previews them.
http::Response handle_add_file(BookProvider& book_provider, const Query& query);
/// Imports the games or the book that the streamed body contains.
http::Response handle_import(BookProvider& book_provider, const Query& query);
http::Response handle_import_progress(BookProvider& book_provider, const Query& query);
http::Response handle_cancel_import(BookProvider& book_provider, const Query& query);

}  // namespace bookctl
