#pragma once

#include "book/blunders.hpp"
#include "operations/json/json.hpp"

namespace bookctl {

/// Returns an element of `blunders` in the output of `check --json`.
Json to_json(const book::Blunder& blunder);

}  // namespace bookctl
