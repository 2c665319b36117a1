#include "web/server/write_handlers.hpp"

#include <fmt/format.h>

#include "book/chess/notation.hpp"
#include "book/error.hpp"
#include "operations/add_missing_moves.hpp"
#include "operations/edit_moves.hpp"
#include "operations/edit_revisions.hpp"
#include "operations/hidden_moves.hpp"
#include "operations/remove_moves.hpp"
#include "operations/text_format.hpp"
#include "operations/undo_change.hpp"
#include "web/server/edit_requests.hpp"
#include "web/server/json_response.hpp"
#include "web/server/request_validation.hpp"

namespace bookctl {
namespace {

book::ManualEdit parse_manual_edit(book::Move move, std::string_view body) {
    const Json json = Json::parse(body, nullptr, false);
    if (!json.is_object()) throw_bad_request("the body is not a JSON object");
    const auto get_string_field = [&](const std::string& name) -> std::optional<std::string> {
        if (!json.contains(name)) return std::nullopt;
        if (!json[name].is_string()) throw_bad_request("the " + name + " must be a string");
        return json[name].get<std::string>();
    };
    const std::optional<std::string> rating = get_string_field("rating");
    book::ManualEdit edit{.move = move,
                          .clears_rating = rating == "clear",
                          .comment = get_string_field("comment"),
                          .lifts_ban = rating == "unban"};
    if (rating && !edit.clears_rating && !edit.lifts_ban) edit.rating = book::Rating::parse(*rating);
    if (!rating && !edit.comment) throw_bad_request("the body must contain a rating, a comment or both");
    return edit;
}

std::string describe_manual_edit(const book::ManualEdit& edit, const std::string& san) {
    if (edit.rating) return fmt::format("set {}={}", san, to_string(*edit.rating));
    if (edit.lifts_ban) return "unban " + san;
    return edit.clears_rating ? fmt::format("set {}=clear", san) : "comment on " + san;
}

/// `command` is the text of the log entry, by which the client recognizes its own changes.
http::Response make_edit_response(const std::string& summary, const std::string& command) {
    return make_json_response({{"summary", summary}, {"command", command}});
}

}  // namespace

http::Response handle_set(BookProvider& book_provider, const Query& query) {
    const book::Game line = query.parse_line();
    const book::Move move = parse_move(line.position(), query.get_parameter("move"));
    const book::ManualEdit edit = parse_manual_edit(move, query.get_text_body());
    const std::string san = to_numbered_san(line.position(), move);
    const auto precondition = [&, revision = query.get_revision()](book::Store& store) {
        check_manual_edit(store, line.position(), edit, revision);
    };
    if (!may_hide_lower_moves(query)) {
        BookProvider::ReadSession session(book_provider);
        const std::vector<HiddenMoves> hidden = find_hidden_moves(session.layered_book(), line, edit);
        if (!hidden.empty()) return make_hidden_moves_response(hidden);
    }
    const std::string command = format_log_command(describe_manual_edit(edit, san), line);
    const EditMovesResult result = edit_moves({.path = book_provider.book_paths().path,
                                               .line = line,
                                               .edits = {edit},
                                               .command = command,
                                               .precondition = precondition});
    if (!edit.rating && !edit.clears_rating && !edit.lifts_ban)
        return make_edit_response(san + ": comment saved", command);
    const book::BaseRatingChange& change = result.changes.at(0);
    return make_edit_response(
        fmt::format("{}: {} → {}", san, format_rating(change.before), format_rating(change.after)), command);
}

http::Response handle_add_line(BookProvider& book_provider, const Query& query) {
    const book::Game line = query.parse_line();
    std::string command;
    const auto format_command = [&](const book::Game& leading_line, const std::string& movetext) {
        return command = format_log_command("add " + movetext, leading_line);
    };
    const auto precondition = [&, revision = query.get_revision()](book::Store& store) {
        check_line_revision(store, line, revision);
    };
    const AddMissingMovesResult result =
        add_missing_moves({.book_paths = book_provider.book_paths(),
                           .line = line,
                           .format_command = format_command,
                           .may_hide_lower_moves = may_hide_lower_moves(query),
                           .precondition = precondition});
    if (result.movetext.empty())
        return make_error_response(http::StatusCode::conflict, "the book already contains this line");
    if (!result.hidden_moves.empty()) return make_hidden_moves_response(result.hidden_moves);
    return make_edit_response("Added " + result.movetext, command);
}

http::Response handle_remove(BookProvider& book_provider, const Query& query) {
    const book::Game line = query.parse_line();
    const book::Move move = parse_move(line.position(), query.get_parameter("move"));
    const auto precondition = [&, revision = query.get_revision()](book::Store& store) {
        check_move_removal(store, line.position(), move, revision);
    };
    const std::string command = format_log_command("remove " + to_numbered_san(line.position(), move), line);
    const RemovalResult result = remove_moves({.path = book_provider.book_paths().path,
                                               .position = line.position(),
                                               .moves = {move},
                                               .command = command,
                                               .precondition = precondition});
    return make_edit_response(result.summary, command);
}

http::Response handle_undo(BookProvider& book_provider, const Query& query) {
    using Status = book::UndoReport::Status;
    const book::UndoReport report = undo_change(book_provider.book_paths(), make_history_precondition(query));
    if (report.status == Status::undone)
        return make_edit_response("Undone: " + report.log_entry.command, report.log_entry.command);
    std::string message = "nothing to undo";
    if (report.status == Status::stopped_at_import) message += ": a command-line import cannot be undone";
    if (report.status == Status::stopped_at_limit)
        message += ": the undo data of older changes was discarded";
    return make_error_response(http::StatusCode::conflict, message);
}

http::Response handle_redo(BookProvider& book_provider, const Query& query) {
    const book::UndoReport report = redo_change(book_provider.book_paths(), make_history_precondition(query));
    if (report.status != book::UndoReport::Status::redone)
        return make_error_response(http::StatusCode::conflict, "nothing to redo");
    return make_edit_response("Redone: " + report.log_entry.command, report.log_entry.command);
}

}  // namespace bookctl
