#include "web/server/request_validation.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "web/server/access_secret.hpp"

namespace bookctl {
namespace {

/// Returns the value of the header `name` in lowercase. Repeated headers are joined, so that a duplicate
/// cannot bypass validation.
std::optional<std::string> get_header(const http::Request& request, std::string_view name) {
    std::optional<std::string> joined;
    for (auto [field, end] = request.headers.equal_range(name); field != end; ++field)
        joined = (joined ? *joined + ", " : "") + book::to_lower(field->second);
    return joined;
}

bool is_decimal(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) { return book::is_digit(c); });
}

/// Prevents DNS rebinding: any other host name could belong to another site and resolve to this machine.
/// Any port is accepted, for SSH tunnels.
bool is_loopback_host(std::string_view host) {
    const std::size_t colon = host.find(':');
    const std::string_view name = host.substr(0, colon);
    return (name == "127.0.0.1" || name == "localhost") &&
           (colon == std::string_view::npos || is_decimal(host.substr(colon + 1)));
}

bool is_cross_site(const http::Request& request, const std::string& host, std::string_view path) {
    if (const auto origin = get_header(request, "origin"); origin && *origin != "http://" + host) return true;
    // Images and scripts are fetched without an Origin. A cross-site link may open only "/".
    const std::string fetch_site = get_header(request, "sec-fetch-site").value_or("none");
    return fetch_site != "none" && fetch_site != "same-origin" && !path.empty() && path != "/";
}

/// Rejects chunked and encoded bodies, so that the size of a body is known before it is read.
std::optional<http::Response> validate_body_headers(const http::Request& request) {
    const std::optional<std::string> length = get_header(request, "content-length");
    if (!length || get_header(request, "transfer-encoding"))
        return make_error_response(http::StatusCode::length_required,
                                   "a POST request requires a Content-Length header");
    if (!is_decimal(*length))
        return make_error_response(http::StatusCode::bad_request, "the Content-Length is not a number");
    const std::string type = get_header(request, "content-type").value_or("");
    const bool is_raw = type.starts_with("application/json") || type == "application/octet-stream";
    if (get_header(request, "content-encoding") || (*length != "0" && !is_raw)) {
        return make_error_response(
            http::StatusCode::unsupported_media_type,
            "a body must be application/json or application/octet-stream, with no Content-Encoding");
    }
    return std::nullopt;
}

}  // namespace

http::Response make_error_response(http::StatusCode status, const std::string& message) {
    return {status, "text/plain; charset=utf-8", message + "\n"};
}

std::optional<http::Response> validate_request(const http::Request& request, std::string_view secret) {
    const std::string host = get_header(request, "host").value_or("");
    if (!is_loopback_host(host))
        return make_error_response(http::StatusCode::forbidden, "the Host must be 127.0.0.1 or localhost");
    const std::optional<std::string_view> path = strip_access_secret(request.path, secret);
    if (!path) {
        return make_error_response(http::StatusCode::forbidden,
                                   "the URL lacks the secret; open the URL that `bookctl serve` printed");
    }
    if (is_cross_site(request, host, *path))
        return make_error_response(http::StatusCode::forbidden, "cross-site requests are rejected");
    if (request.method == "POST") return validate_body_headers(request);
    if (request.method != "GET" && request.method != "HEAD")
        return make_error_response(http::StatusCode::method_not_allowed, "only GET and POST are supported");
    return std::nullopt;
}

http::Response make_parse_error_response(http::StatusCode status) {
    return make_error_response(status, status == http::StatusCode::uri_too_long ? "the URL is too long"
                                                                                : "the request is malformed");
}

std::map<std::string, std::string> get_security_headers() {
    return {{"Content-Security-Policy",
             "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
            {"Cross-Origin-Opener-Policy", "same-origin"},
            {"Cross-Origin-Resource-Policy", "same-origin"},
            {"Referrer-Policy", "same-origin"},
            {"X-Content-Type-Options", "nosniff"},
            {"Cache-Control", "no-store"}};
}

}  // namespace bookctl
