#pragma once

// The endpoints of the drill.

#include "web/server/book_provider.hpp"
#include "web/server/query.hpp"

namespace bookctl {

http::Response handle_drill_start(BookProvider& book_provider, const Query& query);
http::Response handle_drill_step(BookProvider& book_provider, const Query& query);
http::Response handle_drill_answer(BookProvider& book_provider, const Query& query);
http::Response handle_drill_due(BookProvider& book_provider, const Query& query);

}  // namespace bookctl
