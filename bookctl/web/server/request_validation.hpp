#pragma once

// Rejects unauthorized, cross-site and malformed requests before they reach a handler.

#include "web/http/listener.hpp"

namespace bookctl {

/// Creates a plain-text response with the user-facing `message`.
http::Response make_error_response(http::StatusCode status, const std::string& message);

/// Checks the method and headers of `request`, and that its path starts with `secret`. Returns the error
/// response if it is rejected.
std::optional<http::Response> validate_request(const http::Request& request, std::string_view secret);
/// Creates the response to a request that the listener rejected with `status`.
http::Response make_parse_error_response(http::StatusCode status);

/// Returns headers that forbid loading external resources, and framing or embedding by other sites.
std::map<std::string, std::string> get_security_headers();

}  // namespace bookctl
