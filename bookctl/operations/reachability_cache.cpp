#include "operations/reachability_cache.hpp"

#include <ranges>

#include "formats/graph/reachability.hpp"

namespace bookctl {

std::vector<MovePositionCount> ReachabilityCache::count_positions(book::LayeredBook& layered_book,
                                                                  const std::string& revision,
                                                                  const book::Position& position) {
    const auto moves = layered_book.get_moves(position, book::ResolvedSettings()) |
                       std::views::transform(&book::BookMove::move) | std::ranges::to<std::vector>();
    if (moves.empty()) return {};

    const std::lock_guard lock(mutex_);
    if (!table_ || revision != revision_) {
        graph_.reset();
        table_.emplace(layered_book, formats::MemoryLimit{});
        revision_ = revision;
    }
    if (!graph_ || graph_->find_node(position.key()) == formats::kNoGraphNode) {
        graph_.reset();  // Free the old graph first, to limit peak memory.
        graph_ = build_reachability_graph(*table_, layered_book, position);
    }
    const std::vector<formats::ReachabilityCounts> counts =
        count_reachable_positions(*graph_, position.key(), moves);
    std::vector<MovePositionCount> result;
    for (const auto& [move, count] : std::views::zip(moves, counts))
        result.push_back({move, count.reachable_count});
    return result;
}

}  // namespace bookctl
