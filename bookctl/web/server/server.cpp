#include "web/server/server.hpp"

#include <fmt/format.h>

#include "base/quote.hpp"
#include "book/error.hpp"
#include "operations/edit_revisions.hpp"
#include "platform/executable.hpp"
#include "web/server/access_secret.hpp"
#include "web/server/game_handlers.hpp"
#include "web/server/read_handlers.hpp"
#include "web/server/request_validation.hpp"
#include "web/server/static_assets.hpp"
#include "web/server/training_handlers.hpp"
#include "web/server/upload_handlers.hpp"
#include "web/server/write_handlers.hpp"

namespace bookctl {
namespace {

using http::StatusCode;

/// The limit for a body that is read into memory.
constexpr std::size_t kMaxBufferedBodySize = std::size_t{32} << 20;

struct Route {
    std::string_view path;
    http::Response (*handler)(BookProvider&, const Query&);
    enum class Kind : std::uint8_t {
        read,
        read_with_body,
        write,
        write_with_streamed_body
    } kind = Kind::read;
};

constexpr auto kRoutes = std::to_array<Route>({
    {"/api/position", handle_position},
    {"/api/counts", handle_counts},
    {"/api/lines", handle_lines},
    {"/api/ratings", handle_ratings},
    {"/api/openings", handle_openings},
    {"/api/blunders", handle_blunders},
    {"/api/drill-start", handle_drill_start},
    {"/api/drill-step", handle_drill_step},
    {"/api/drill-due", handle_drill_due},
    // Also allowed for a read-only book, whose reviews stay in memory.
    {"/api/drill-answer", handle_drill_answer, Route::Kind::read_with_body},
    {"/api/games", handle_games},
    {"/api/game", handle_game},
    {"/api/years", handle_years},
    {"/api/gaps", handle_gaps},
    {"/api/chess960", handle_chess960},
    {"/api/polyglot", handle_polyglot},
    {"/api/import-progress", handle_import_progress},
    {"/api/read", handle_pasted_text, Route::Kind::read_with_body},
    {"/api/set", handle_set, Route::Kind::write},
    {"/api/add-line", handle_add_line, Route::Kind::write},
    {"/api/add-file", handle_add_file, Route::Kind::write},
    {"/api/import", handle_import, Route::Kind::write_with_streamed_body},
    {"/api/cancel-import", handle_cancel_import, Route::Kind::write},
    {"/api/remove", handle_remove, Route::Kind::write},
    {"/api/undo", handle_undo, Route::Kind::write},
    {"/api/redo", handle_redo, Route::Kind::write},
});

StatusCode to_status_code(book::ErrorCode code) noexcept {
    switch (code) {
        case book::ErrorCode::invalid_argument:
        case book::ErrorCode::bad_input: return StatusCode::bad_request;
        case book::ErrorCode::read_only: return StatusCode::forbidden;
        case book::ErrorCode::busy: return StatusCode::service_unavailable;
        default: return StatusCode::internal_server_error;
    }
}

/// Precondition: `request` has passed `validate_request`.
http::Response dispatch_request(BookProvider& book_provider, const http::Request& request,
                                std::string_view secret) {
    const std::string_view path = std::string_view(request.path).substr(secret.size() + 1);
    // The client's relative URLs require the trailing slash.
    if (path.empty()) return {StatusCode::temporary_redirect, "text/plain", "", request.path + "/"};
    const auto route = std::ranges::find(kRoutes, path, &Route::path);
    const bool requires_post = route != kRoutes.end() && route->kind != Route::Kind::read;
    if (requires_post != (request.method == "POST")) {
        return make_error_response(
            StatusCode::method_not_allowed,
            fmt::format("{} requires {}", book::quote(path), requires_post ? "POST" : "GET"));
    }
    if (route == kRoutes.end()) return get_static_asset(path);
    const bool is_streamed = route->kind == Route::Kind::write_with_streamed_body;
    if ((is_streamed || route->kind == Route::Kind::write) && book_provider.is_read_only())
        return make_error_response(StatusCode::forbidden, "the book is served read-only");
    Query query(request);
    if (requires_post && !is_streamed) {
        if (query.get_body_size() > kMaxBufferedBodySize) {
            return make_error_response(
                StatusCode::content_too_large,
                fmt::format("the request is larger than {} MB; `bookctl add` has no size limit",
                            kMaxBufferedBodySize >> 20));
        }
        query.buffer_body();
    }
    return route->handler(book_provider, query);
}

http::Response handle_request(BookProvider& book_provider, const http::Request& request,
                              std::string_view secret) {
    try {
        return dispatch_request(book_provider, request, secret);
    } catch (const EditConflictError& error) {
        return make_error_response(StatusCode::conflict, error.what());
    } catch (const book::Error& error) {
        return make_error_response(to_status_code(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        return make_error_response(StatusCode::internal_server_error, "out of memory");
    } catch (const std::exception& error) {
        return make_error_response(StatusCode::internal_server_error, error.what());
    }
}

}  // namespace

void run_web_server(const ServeOptions& options, const ServerReadyCallback& on_ready) {
    BookProvider book_provider(options);
    ServerInfo info{.read_only = book_provider.is_read_only()};
    const std::string secret = load_access_secret(info.warnings);
    const auto on_listening = [&](int bound_port) {
        info.url = fmt::format("http://127.0.0.1:{}/{}/", bound_port, secret);
        info.redirect_path = write_redirect_file(info.url);
        on_ready(info);
    };
    const int port = options.port.value_or(kDefaultPort);
    const http::ServerConfig config{
        .response_headers = get_security_headers(),
        .validate_request = [&](const http::Request& request) { return validate_request(request, secret); },
        .handle_request =
            [&](const http::Request& request) { return handle_request(book_provider, request, secret); },
        .make_error_response = make_parse_error_response};
    const auto listen = reinterpret_cast<decltype(&http::bookctl_listen)>(
        platform::load_symbol(BOOKCTL_HTTP_MODULE, "bookctl_listen"));
    listen(config, port, on_listening);
    if (!options.port && errno == EADDRINUSE) listen(config, 0, on_listening);
    const std::string cause = std::generic_category().message(errno);
    throw book::Error(book::ErrorCode::io, fmt::format("cannot listen on port {}: {}", port, cause));
}

}  // namespace bookctl
