#include "graph/traversal.hpp"

#include <unordered_map>

#include "graph/best_first_queue.hpp"
#include "graph/line_tree.hpp"

namespace book {

void traverse_best_first(LayeredBook& layered_book, std::span<const Game> starts,
                         const ResolvedSettings& selection, const LineVisitor& visit) {
    ContinuationFinder finder(layered_book, selection);
    LineTree lines;
    BestFirstQueue<LineTree::LineId> queue;
    for (const Game& start : starts) queue.push(start.position().key(), 1, lines.add_start(start));
    while (const auto entry = queue.pop()) {
        const double chance = entry->priority;
        const Game line = lines.get_line(entry->item);
        const std::vector<Continuation> continuations = finder.get_continuations(line.position());
        if (!visit(line, chance, continuations)) return;
        for (const Continuation& next : continuations) {
            queue.push(line.position().after(next.move).key(), chance * next.chance,
                       lines.add_move(entry->item, next.move));
        }
    }
}

bool traverse_tree(LayeredBook& layered_book, const Game& start, const ResolvedSettings& selection,
                   const TreeLimits& limits, const std::function<void(const TreeNode&)>& visit) {
    struct VisitedPosition {
        std::uint32_t plies;
        LineTree::LineId line;
    };
    const LayeredBook::ReadScope read_scope(layered_book);
    ContinuationFinder finder(layered_book, selection, limits.all);
    LineTree lines;
    const VisitedPosition root{0, lines.add_start(start)};
    std::unordered_map<Key, VisitedPosition> visited = {{start.position().key(), root}};
    std::uint64_t node_count = 0;
    const auto format_line = [&](LineTree::LineId line) {
        const Game game = lines.get_line(line);
        return game.moves().empty() ? "the start" : game.to_san();
    };
    const std::function<bool(const Position&, VisitedPosition, double)> visit_subtree =
        [&](const Position& position, VisitedPosition parent, double chance) {
            for (const Continuation& continuation : finder.get_continuations(position)) {
                if (chance * continuation.chance < limits.min_chance) continue;
                if (node_count++ == limits.max_node_count) return false;
                const Position next = position.after(continuation.move);
                const VisitedPosition child{parent.plies + 1, lines.add_move(parent.line, continuation.move)};
                const auto [earlier, is_new] = visited.try_emplace(next.key(), child);
                // A position first visited at a greater depth is expanded again, because more of its subtree
                // now fits.
                const bool should_expand = is_new || earlier->second.plies > child.plies;
                if (should_expand) earlier->second = child;
                visit({parent.plies, position, continuation, chance * continuation.chance,
                       should_expand ? "" : format_line(earlier->second.line)});
                if (should_expand && child.plies < limits.max_plies &&
                    !visit_subtree(next, child, chance * continuation.chance))
                    return false;
            }
            return true;
        };
    return visit_subtree(start.position(), root, 1);
}

}  // namespace book
