#include "web/server/static_assets.hpp"

#include <array>

#include "base/quote.hpp"
#include "web/server/request_validation.hpp"

namespace bookctl {
namespace {

struct StaticAsset {
    std::string_view name;
    std::string_view text;
};

constexpr std::array kStaticAssets{
#include "static_assets.inc"
};

const char* get_content_type(std::string_view name) noexcept {
    if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
    if (name.ends_with(".css")) return "text/css; charset=utf-8";
    if (name.ends_with(".svg")) return "image/svg+xml";
    return "text/html; charset=utf-8";
}

}  // namespace

http::Response get_static_asset(std::string_view path) {
    const std::string_view asset_path = path == "/" ? "/index.html" : path;
    for (const auto& [name, text] : kStaticAssets) {
        if (asset_path.starts_with('/') && asset_path.substr(1) == name)
            return {http::StatusCode::ok, get_content_type(name), std::string(text)};
    }
    return make_error_response(http::StatusCode::not_found, "not found: " + book::quote(path));
}

}  // namespace bookctl
