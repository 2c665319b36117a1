#pragma once

#include "web/http/listener.hpp"

namespace bookctl {

/// Returns the file of `web/client/` at `path`, as embedded at build time. `/` is index.html.
http::Response get_static_asset(std::string_view path);

}  // namespace bookctl
