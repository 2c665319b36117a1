#pragma once

// The parameters and responses that all edits share.

#include <span>

#include "operations/hidden_moves.hpp"
#include "storage/transaction.hpp"
#include "web/server/query.hpp"

namespace bookctl {

/// Returns the command text that the log records for `action`, performed at the end of `line`.
std::string format_log_command(const std::string& action, const book::Game& line = {});
/// Returns a precondition that throws `EditConflictError` unless `revision` is the current history revision.
book::Precondition make_history_precondition(const Query& query);
/// Returns whether the user has agreed to hide moves of the lower layers.
bool may_hide_lower_moves(const Query& query);
http::Response make_hidden_moves_response(std::span<const HiddenMoves> hidden);

}  // namespace bookctl
