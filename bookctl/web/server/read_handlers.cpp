#include "web/server/read_handlers.hpp"

#include <bit>

#include "book/chess/notation.hpp"
#include "formats/io/byte_sink.hpp"
#include "graph/chess960_roots.hpp"
#include "operations/edit_revisions.hpp"
#include "operations/export_book.hpp"
#include "operations/extend_line.hpp"
#include "operations/inspect_line.hpp"
#include "operations/json/blunder_json.hpp"
#include "operations/json/position_json.hpp"
#include "operations/json/tree_json.hpp"
#include "operations/learning_statistics.hpp"
#include "operations/list_blunders.hpp"
#include "operations/summarize_book.hpp"
#include "operations/text_format.hpp"
#include "web/server/filter_query.hpp"
#include "web/server/json_response.hpp"
#include "web/server/line_json.hpp"
#include "web/server/request_validation.hpp"

namespace bookctl {
namespace {

using ReadSession = BookProvider::ReadSession;

// Deeper or less probable moves do not fit the client's chart.
constexpr std::size_t kLineChartMaxPlies = 7;
constexpr double kLineChartMinProbability = 0.005;

Json render_legal_moves(const book::Position& position) {
    Json moves = Json::array();
    for (const book::Move move : position.legal_moves()) {
        Json& json = moves.emplace_back(render_move(position, move));
        if (!position.is_castling(move)) continue;
        json["rook"] = to_string(move.to());
        const book::Bitboard king = position.after(move).pieces(position.side_to_move(), book::Piece::king);
        json["king"] = to_string(static_cast<book::Square>(std::countr_zero(king)));
    }
    return moves;
}

Json render_reference(const BookProvider* reference_provider) {
    if (reference_provider == nullptr) return nullptr;
    return {{"name", reference_provider->book_paths().path.filename().string()},
            {"stores_games", reference_provider->stored_games_at_startup()}};
}

Json render_book(const BookProvider& book_provider, const BookSummary& summary, const std::string& revision) {
    return {{"name", book_provider.book_paths().path.filename().string()},
            {"positions", summary.position_count},
            {"games", summary.game_count},
            {"read_only", book_provider.is_read_only()},
            {"stores_games", summary.stores_games},
            {"reference", render_reference(book_provider.reference_provider())},
            {"undo", summary.undoable_command ? Json(*summary.undoable_command) : Json()},
            {"redo", summary.redoable_command ? Json(*summary.redoable_command) : Json()},
            {"revision", revision},
            {"modes", book::kModeNames},
            {"policies", book::kPolicyNames}};
}

Json render_edit_revisions(book::Store& store, const book::Game& line) {
    Json moves = Json::object();
    for (const auto& [move, revision] : list_move_revisions(store, line.position()))
        moves[to_uci(line.position(), move)] = revision;
    return {
        {"history", get_history_revision(store)}, {"line", get_line_revision(store, line)}, {"moves", moves}};
}

}  // namespace

http::Response handle_position(BookProvider& book_provider, const Query& query) {
    const book::Game line = query.parse_line();
    const book::Position& position = line.position();
    const book::Settings settings = query.parse_settings(book_provider.settings());
    ReadSession session(book_provider);
    book::LayeredBook& layered_book = session.layered_book();
    const InspectLineResult inspection = inspect_line(layered_book, {.line = line, .settings = settings});

    Json json =
        to_json(show_position(layered_book, {.line = line,
                                             .settings = settings,
                                             .games = parse_game_query(query, book_provider, layered_book),
                                             .model = book_provider.model()}));
    json["book"] = render_book(book_provider, summarize_book(layered_book), session.get_revision());
    json["revisions"] = render_edit_revisions(layered_book.top(), line);
    json["location"] = render_location(line);
    json["first_ply"] = line.start().ply();
    Json& line_json = json["line"] = render_line(line);
    for (std::size_t ply = 0; ply < line_json.size(); ++ply)
        line_json[ply]["in_book"] = inspection.is_in_book[ply];
    json["turn"] = to_string(position.side_to_move());
    json["check"] = position.in_check();
    json["legal_moves"] = render_legal_moves(position);
    Json& transposing_moves = json["transposing_moves"] = Json::array();
    for (const book::Move move : inspection.transposing_moves)
        transposing_moves.push_back(render_move(position, move));
    return make_json_response(json);
}

http::Response handle_counts(BookProvider& book_provider, const Query& query) {
    const book::Position position = query.parse_line().position();
    ReadSession session(book_provider);
    Json counts = Json::object();
    for (const auto& [move, reachable_count] : book_provider.reachability_cache().count_positions(
             session.layered_book(), session.get_moves_revision(), position))
        counts[to_uci(position, move)] = reachable_count;
    return make_json_response(counts);
}

http::Response handle_lines(BookProvider& book_provider, const Query& query) {
    Json nodes = Json::array();
    ReadSession session(book_provider);
    const TreeOptions options{
        .line = query.parse_line(),
        .settings = query.parse_settings(book_provider.settings()),
        .max_plies = kLineChartMaxPlies,
        .min_probability = kLineChartMinProbability,
        .on_node =
            [&](const book::TreeNode& node, const std::optional<book::OpeningName>& opening) {
                nodes.push_back(to_json(node, opening));
            },
        .games = parse_game_query(query, book_provider, session.layered_book())};
    list_tree(session.layered_book(), options);
    return make_json_response(nodes);
}

http::Response handle_ratings(BookProvider& book_provider, const Query& query) {
    const book::Position position = query.parse_line().position();
    ReadSession session(book_provider);
    Json entries = Json::array();
    for (const book::RatingHistoryEntry& entry : list_rating_history(session.layered_book(), position)) {
        entries.push_back({{"san", to_san(position, entry.move)},
                           {"played", entry.played_time},
                           {"outcome", format_outcome(entry.outcome)},
                           {"before", entry.before.points()},
                           {"after", entry.after.points()}});
    }
    return make_json_response(entries);
}

http::Response handle_openings(BookProvider& book_provider, const Query& /*query*/) {
    ReadSession session(book_provider);
    Json openings = Json::array();
    for (const book::OpeningResults& opening : list_opening_results(session.layered_book())) {
        openings.push_back({{"name", opening.name},
                            {"side", to_string(opening.side)},
                            {"wins", opening.results.wins()},
                            {"draws", opening.results.draws()},
                            {"losses", opening.results.losses()},
                            {"location", render_location(opening.line)}});
    }
    return make_json_response(openings);
}

http::Response handle_blunders(BookProvider& book_provider, const Query& query) {
    constexpr std::size_t kMaxBlunderCount = 200;
    const book::Settings settings = query.parse_settings(book_provider.settings());
    ReadSession session(book_provider);
    const ListBlundersResult result =
        list_blunders(session.layered_book(), {.settings = settings, .max_count = kMaxBlunderCount});
    Json blunders = Json::array();
    for (const book::Blunder& blunder : result.blunders) {
        Json& json = blunders.emplace_back(to_json(blunder));
        json["ply"] = blunder.line.position().ply();
        json["location"] = render_location(blunder.line);
    }
    return make_json_response(
        {{"checked", result.has_evaluations}, {"total", result.total_count}, {"blunders", blunders}});
}

http::Response handle_polyglot(BookProvider& book_provider, const Query& query) {
    formats::StringSink sink;
    ExportBookOptions options{
        .target = "book.bin", .sink = &sink, .settings = query.parse_settings(book_provider.settings())};
    ReadSession session(book_provider);
    options.games = parse_game_query(query, book_provider, session.layered_book());
    const ExportBookResult result = export_book(session.layered_book(), options);
    if (result.empty_reason)
        return make_error_response(http::StatusCode::conflict,
                                   "no move qualifies: " + result.empty_reason->message);
    return {http::StatusCode::ok, "application/octet-stream", sink.take_bytes()};
}

http::Response handle_chess960(BookProvider& /*book_provider*/, const Query& query) {
    const std::optional<int> number = query.parse_integer("number", 0, book::kChess960StartCount - 1);
    if (!number) throw_bad_request("a start position requires the parameter number");
    return make_json_response(render_location(book::Game(book::make_chess960_start(*number))));
}

http::Response handle_pasted_text(BookProvider& /*book_provider*/, const Query& query) {
    const std::string_view text = query.get_text_body();
    return make_json_response(render_location(extend_line(query.parse_line(), text)));
}

}  // namespace bookctl
