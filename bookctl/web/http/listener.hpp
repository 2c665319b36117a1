#pragma once

// The interface between the executable and the HTTP listener module.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace bookctl::http {

enum class StatusCode : int {
    ok = 200,
    temporary_redirect = 307,
    bad_request = 400,
    forbidden = 403,
    not_found = 404,
    method_not_allowed = 405,
    conflict = 409,
    length_required = 411,
    content_too_large = 413,
    uri_too_long = 414,
    unsupported_media_type = 415,
    precondition_required = 428,
    internal_server_error = 500,
    service_unavailable = 503,
};

using BodyReceiver = std::function<void(std::string_view)>;

struct Request {
    using Fields = std::multimap<std::string, std::string, std::less<>>;

    std::string method;
    std::string path;
    Fields query;
    Fields headers;  ///< Names are in lowercase.
    /// Set for a POST request. Passes the body to its argument in pieces, and returns false if the body is
    /// incomplete. It may be called once, and propagates the receiver's exception.
    std::function<bool(const BodyReceiver&)> read_body{};
};

struct Response {
    StatusCode status = StatusCode::ok;
    std::string content_type;
    std::string body;
    std::string location{};  ///< The target of a redirect.
};

/// The callbacks are called concurrently from multiple threads and must not throw.
struct ServerConfig {
    std::map<std::string, std::string> response_headers;
    /// Called before the body is read. Returns a response to reject the request.
    std::function<std::optional<Response>(const Request&)> validate_request;
    std::function<Response(const Request&)> handle_request;
    /// Creates the response to a request that could not be parsed.
    std::function<Response(StatusCode)> make_error_response;
};

/// Serves requests on `port` of 127.0.0.1 (0 selects any free port), after calling `on_ready` with the bound
/// port. Returns only on failure, with `errno` set.
extern "C" void bookctl_listen(const ServerConfig& config, int port,
                               const std::function<void(int)>& on_ready);

}  // namespace bookctl::http
