#pragma once

#include "operations/add_annotations.hpp"
#include "operations/json/json.hpp"

namespace bookctl {

/// The totals and the `changes` array of `add --json`.
Json to_json(const AddAnnotationsResult& result);

}  // namespace bookctl
