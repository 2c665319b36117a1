#pragma once

// The output of `remove` and `prune`.

#include "operations/json/json.hpp"
#include "operations/remove_moves.hpp"

namespace bookctl {

void print_removal_summary(const RemovalResult& result, bool dry_run);
Json to_json(const RemovalResult& result, bool dry_run);

}  // namespace bookctl
