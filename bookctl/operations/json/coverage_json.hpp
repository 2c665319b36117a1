#pragma once

#include "operations/json/json.hpp"
#include "repertoire/coverage.hpp"

namespace bookctl {

/// Returns the output of `coverage --json`.
Json to_json(const Coverage& coverage);

}  // namespace bookctl
