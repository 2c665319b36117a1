#pragma once

#include <span>
#include <vector>

#include "book/rating.hpp"
#include "formats/ctg/graph.hpp"

namespace formats::ctg {

/// Returns whether `nag` is one of the known annotations: a mark, "only move" or "zugzwang".
bool is_known_nag(std::uint8_t nag) noexcept;

/// Replaces `ratings` by those of `edges`, which are all the moves of one position. The default mode then
/// plays the moves that the author recommends; docs/import-export.md specifies the rules.
void rate_edges(std::span<const Edge> edges, std::vector<book::Rating>& ratings);

}  // namespace formats::ctg
