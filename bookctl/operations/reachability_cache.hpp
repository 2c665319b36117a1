#pragma once

#include <mutex>

#include "formats/graph/position_graph.hpp"

namespace bookctl {

struct MovePositionCount {
    book::Move move{};
    std::uint64_t reachable_count = 0;
};

/// Caches the position graph of a whole book between queries. Thread-safe; concurrent calls are serialized.
class ReachabilityCache {
public:
    /// Returns the number of positions reachable after each book move of `position`. `revision` identifies
    /// the content of `layered_book`; the graph is rebuilt when it changes.
    std::vector<MovePositionCount> count_positions(book::LayeredBook& layered_book,
                                                   const std::string& revision,
                                                   const book::Position& position);

private:
    std::mutex mutex_;
    std::string revision_;
    std::optional<formats::PositionTable> table_;
    std::optional<formats::PositionGraph> graph_;
};

}  // namespace bookctl
