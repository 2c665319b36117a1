#include "web/server/query.hpp"

#include <fmt/format.h>

#include "base/number.hpp"
#include "base/quote.hpp"
#include "book/error.hpp"

namespace bookctl {

std::string Query::get_parameter(std::string_view name) const {
    const auto iterator = request_->query.find(name);
    return iterator == request_->query.end() ? "" : iterator->second;
}

std::optional<int> Query::parse_integer(std::string_view name, int min, int max) const {
    const std::string value = get_parameter(name);
    if (value.empty()) return std::nullopt;
    if (const std::optional<int> number = book::parse_number(value, min, max)) return number;
    throw_bad_request(
        fmt::format("{} must be an integer from {} to {}, got {}", name, min, max, book::quote(value)));
}

book::Game Query::parse_line() const {
    return book::Game::parse(get_parameter("fen"), get_parameter("at"));
}

book::Settings Query::parse_settings(book::Settings defaults) const {
    for (const std::string_view name : {"mode", "policy"}) {
        if (const std::string value = get_parameter(name); !value.empty()) defaults.set(name, value);
    }
    return defaults;
}

std::optional<book::Color> Query::parse_side(std::string_view name) const {
    const std::string value = get_parameter(name);
    if (value.empty()) return std::nullopt;
    return static_cast<book::Color>(parse_choice(name, value, kSideNames));
}

std::string Query::get_revision() const {
    std::string revision = get_parameter("revision");
    if (revision.empty()) throw_bad_request("an edit requires the parameter revision");
    return revision;
}

std::uint64_t Query::get_body_size() const {
    const auto header = request_->headers.find("content-length");
    if (!request_->read_body || header == request_->headers.end()) return 0;
    return book::parse_number<std::uint64_t>(header->second).value_or(UINT64_MAX);
}

void Query::read_body(const http::BodyReceiver& receive) const {
    if (!request_->read_body(receive)) throw_bad_request("the body is shorter than its Content-Length");
}

void Query::buffer_body() {
    read_body([this](std::string_view bytes) { body_ += bytes; });
}

std::string_view Query::get_text_body() const {
    constexpr std::size_t kMaxTextSize = std::size_t{64} << 10;
    if (body().size() > kMaxTextSize)
        throw_bad_request(fmt::format("the text is longer than {} KB", kMaxTextSize >> 10));
    return body();
}

void throw_bad_request(const std::string& message) {
    throw book::Error(book::ErrorCode::invalid_argument, message);
}

}  // namespace bookctl
