#pragma once

#include "operations/json/json.hpp"
#include "operations/suggest_moves.hpp"

namespace bookctl {

/// Returns an array of `{"san", "uci", "probability"}`.
Json render_suggestions(const Suggestions& suggestions);

}  // namespace bookctl
