#include "operations/list_tree.hpp"

#include <cassert>

#include "formats/stored_games/filtered_view.hpp"

namespace bookctl {

TreeResult list_tree(book::LayeredBook& layered_book, const TreeOptions& options) {
    assert(options.on_node);
    const std::size_t default_plies =
        options.min_probability > 0 ? book::ImportedGame::kMaxPlies : book::TreeLimits().max_plies;
    const book::TreeLimits limits{options.max_plies.value_or(default_plies), options.min_probability,
                                  options.include_all_moves, options.max_node_count};
    const formats::FilteredView view(layered_book, options.games);
    TreeResult result{.warnings = view.format_warnings()};
    result.is_truncated =
        !traverse_tree(layered_book, options.line, layered_book.resolve_settings(options.settings), limits,
                       [&](const book::TreeNode& node) {
                           ++result.node_count;
                           const book::Key key = node.before.after(node.step.move).key();
                           options.on_node(node, layered_book.find_opening_name({&key, 1}));
                       });
    return result;
}

}  // namespace bookctl
