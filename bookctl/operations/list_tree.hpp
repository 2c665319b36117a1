#pragma once

#include "formats/stored_games/game_query.hpp"
#include "graph/traversal.hpp"

namespace bookctl {

struct TreeOptions {
    book::Game line{};  ///< Leads to the root of the tree.
    book::Settings settings{};
    /// If unset, the default of `book::TreeLimits`, or unlimited if `min_probability` is positive.
    std::optional<std::size_t> max_plies{};
    double min_probability = 0;
    bool include_all_moves = false;  ///< Includes moves that do not qualify.
    /// Required. Called in depth-first order; `opening` names the position after the node's move.
    std::function<void(const book::TreeNode& node, const std::optional<book::OpeningName>& opening)>
        on_node{};
    formats::GameQuery games{};
    std::uint64_t max_node_count = UINT64_MAX;
};

struct TreeResult {
    std::uint64_t node_count = 0;
    bool is_truncated = false;            ///< The tree has more than `max_node_count` nodes.
    std::vector<std::string> warnings{};  ///< About the filter.
};

/// Passes the nodes of the variation tree to `options.on_node`. They are not collected, because a tree can be
/// as large as the book.
TreeResult list_tree(book::LayeredBook& layered_book, const TreeOptions& options);

}  // namespace bookctl
