#include "web/http/listener.hpp"

#include <httplib.h>

#include <exception>

namespace bookctl::http {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kThreadCount = 32;

Request convert_request(const httplib::Request& source) {
    Request request{source.method, source.path, {source.params.begin(), source.params.end()}, {}};
    for (const auto& [name, value] : source.headers) {
        std::string lowercase_name = name;
        for (char& c : lowercase_name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        request.headers.emplace(std::move(lowercase_name), value);
    }
    return request;
}

void write_response(httplib::Response& target, Response response) {
    target.status = static_cast<int>(response.status);
    target.body = std::move(response.body);
    target.set_header("Content-Type", response.content_type);
    if (!response.location.empty()) target.set_header("Location", response.location);
}

/// On loopback, compression costs far more time than it saves. httplib has no option to disable it or range
/// requests, so this modifies `request`.
void disable_compression_and_ranges(const httplib::Request& request) {
    auto& mutable_request = const_cast<httplib::Request&>(request);
    mutable_request.headers.erase("Accept-Encoding");
    mutable_request.ranges.clear();
}

/// Always consumes the whole body: a browser that cannot finish sending does not read the response.
Response handle_post(const ServerConfig& config, const httplib::Request& source,
                     const httplib::ContentReader& read_content) {
    bool is_body_consumed = false;
    Request request = convert_request(source);
    request.read_body = [&](const BodyReceiver& receive) {
        is_body_consumed = true;
        std::exception_ptr error;
        const bool is_complete = read_content([&](const char* data, std::size_t size) {
            try {
                if (!error) receive({data, size});
            } catch (...) {
                error = std::current_exception();
            }
            return true;
        });
        if (error) std::rethrow_exception(error);
        return is_complete;
    };
    Response response = config.handle_request(request);
    if (!is_body_consumed) request.read_body([](std::string_view /*bytes*/) {});
    return response;
}

void install_handlers(httplib::Server& server, const ServerConfig& config) {
    using Handled = httplib::Server::HandlerResponse;
    server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
        disable_compression_and_ranges(request);
        const Request parsed_request = convert_request(request);
        std::optional<Response> rejection = config.validate_request(parsed_request);
        if (!rejection && request.method == "POST") return Handled::Unhandled;  // Let httplib read the body.
        write_response(response, rejection ? std::move(*rejection) : config.handle_request(parsed_request));
        return Handled::Handled;
    });
    server.Post(".*", [&](const httplib::Request& request, httplib::Response& response,
                          const httplib::ContentReader& read_content) {
        write_response(response, handle_post(config, request, read_content));
    });
    server.set_error_handler(httplib::Server::HandlerWithResponse([&](const httplib::Request& request,
                                                                      httplib::Response& response) {
        disable_compression_and_ranges(request);
        if (response.body.empty())
            write_response(response, config.make_error_response(static_cast<StatusCode>(response.status)));
        return Handled::Handled;
    }));
}

}  // namespace

void bookctl_listen(const ServerConfig& config, int port, const std::function<void(int)>& on_ready) {
    httplib::Server server;
    install_handlers(server, config);
    server.set_default_headers({config.response_headers.begin(), config.response_headers.end()});
    server.set_tcp_nodelay(true);
    // Slow requests and idle browser connections each occupy a thread, and must not starve position requests.
    server.new_task_queue = [] { return new httplib::ThreadPool(kThreadCount); };
    // Disable keep-alive: otherwise the unread body of a rejected request would be parsed as the next
    // request.
    server.set_keep_alive_max_count(1);
    // httplib's default, SO_REUSEPORT, would let two servers silently share a port.
    socket_t listen_socket = INVALID_SOCKET;
    server.set_socket_options([&](socket_t socket) {
        const int enabled = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
        listen_socket = socket;
    });

    const int bound_port =
        port == 0 ? server.bind_to_any_port(kLoopback) : (server.bind_to_port(kLoopback, port) ? port : -1);
    if (bound_port < 0) return;
    // httplib's listen backlog is 5. A browser opens more connections at once, and a dropped one adds a
    // second.
    listen(listen_socket, SOMAXCONN);
    on_ready(bound_port);
    server.listen_after_bind();
}

}  // namespace bookctl::http
