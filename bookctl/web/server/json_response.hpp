#pragma once

#include "operations/json/json.hpp"
#include "web/http/listener.hpp"

namespace bookctl {

inline http::Response make_json_response(const Json& json) {
    return {http::StatusCode::ok, "application/json", to_text(json)};
}

}  // namespace bookctl
