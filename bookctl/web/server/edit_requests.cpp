#include "web/server/edit_requests.hpp"

#include <fmt/format.h>

#include "operations/edit_revisions.hpp"
#include "operations/text_format.hpp"
#include "web/server/request_validation.hpp"

namespace bookctl {

std::string format_log_command(const std::string& action, const book::Game& line) {
    const std::string line_text = format_line(line);
    return fmt::format("serve: {}{}{}", action, line_text.empty() ? "" : " after ", line_text);
}

book::Precondition make_history_precondition(const Query& query) {
    return [revision = query.get_revision()](book::Store& store) { check_history_revision(store, revision); };
}

bool may_hide_lower_moves(const Query& query) {
    return !query.get_parameter("hide-lower").empty();
}

http::Response make_hidden_moves_response(std::span<const HiddenMoves> hidden) {
    return make_error_response(http::StatusCode::precondition_required, describe_hidden_moves(hidden));
}

}  // namespace bookctl
