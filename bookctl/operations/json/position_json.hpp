#pragma once

#include "operations/json/json.hpp"
#include "operations/show_position.hpp"

namespace bookctl {

/// The output of `show --json`.
Json to_json(const ShowResult& result);

}  // namespace bookctl
