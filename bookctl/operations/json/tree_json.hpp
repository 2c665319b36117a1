#pragma once

#include "operations/json/json.hpp"
#include "operations/list_tree.hpp"

namespace bookctl {

/// An element of `nodes` in the output of `tree --json`. The parameters are those of `TreeOptions::on_node`.
Json to_json(const book::TreeNode& node, const std::optional<book::OpeningName>& opening);

}  // namespace bookctl
