#pragma once

#include <cstdint>
#include <ranges>
#include <vector>

#include "book/chess/game.hpp"

namespace book {

/// Stores many lines with common prefixes, each as its last move and the id of the line before that move.
class LineTree {
public:
    using LineId = std::uint32_t;

    LineId add_start(const Game& line) {
        starts_.push_back(line);
        return add_move(static_cast<LineId>(starts_.size() - 1), {});
    }
    LineId add_move(LineId parent, Move move) {
        links_.push_back({parent, move});
        return static_cast<LineId>(links_.size() - 1);
    }

    [[nodiscard]] Game get_line(LineId id) const {
        std::vector<Move> reversed_moves;
        Link link = links_[id];
        for (; link.move; link = links_[link.parent]) reversed_moves.push_back(link.move);
        Game line = starts_[link.parent];
        for (const Move move : reversed_moves | std::views::reverse) line.play(move);
        return line;
    }

private:
    struct Link {
        LineId parent;  ///< An index into `starts_` if `move` is empty.
        Move move;
    };

    std::vector<Game> starts_;
    std::vector<Link> links_;
};

}  // namespace book
