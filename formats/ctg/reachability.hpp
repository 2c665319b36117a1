#pragma once

#include <vector>

#include "formats/ctg/graph.hpp"

namespace formats::ctg {

/// Returns, for each node, the mask of the symmetries in which the moves lead to it from the starting
/// position: bit `symmetry` is set for each.
std::vector<std::uint8_t> find_reachable_symmetries(const Graph& graph,
                                                    const std::filesystem::path& temporary_directory);

}  // namespace formats::ctg
