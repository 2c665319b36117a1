#pragma once

#include "book/chess/game.hpp"
#include "book/settings.hpp"
#include "operations/choice_parsing.hpp"
#include "web/http/listener.hpp"

namespace bookctl {

/// Parses the query parameters and body of a request. The parameters are named after the command-line
/// options. Invalid values throw `book::Error`.
class Query {
public:
    explicit Query(const http::Request& request) : request_(&request) {}

    /// Returns the parameter `name`, or an empty string if it is absent.
    [[nodiscard]] std::string get_parameter(std::string_view name) const;
    /// Parses the optional parameter `name`, which must be from `min` to `max`.
    [[nodiscard]] std::optional<int> parse_integer(std::string_view name, int min, int max) const;
    /// Parses `fen` and `at`.
    [[nodiscard]] book::Game parse_line() const;
    /// Returns `defaults`, overridden by `mode` and `policy`.
    [[nodiscard]] book::Settings parse_settings(book::Settings defaults) const;
    /// Parses the optional parameter `name` as a color.
    [[nodiscard]] std::optional<book::Color> parse_side(std::string_view name = "side") const;
    /// Returns `revision`, which every edit requires.
    [[nodiscard]] std::string get_revision() const;

    /// Returns the Content-Length, which is 0 for a GET request.
    [[nodiscard]] std::uint64_t get_body_size() const;
    /// Streams the body to `receive`. Precondition: this is a POST request whose body has not been read.
    void read_body(const http::BodyReceiver& receive) const;
    /// Reads the body into memory, for `body` and `get_text_body`. It has the precondition of `read_body`.
    void buffer_body();
    [[nodiscard]] std::string_view body() const noexcept { return body_; }
    /// Returns a body of typed or pasted text, which has a lower size limit than an upload.
    [[nodiscard]] std::string_view get_text_body() const;

private:
    const http::Request* request_;
    std::string body_;
};

/// Throws the `book::Error` that the server reports as status 400 with `message`.
[[noreturn]] void throw_bad_request(const std::string& message);

}  // namespace bookctl
