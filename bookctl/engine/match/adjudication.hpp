#pragma once

// Decides the results of engine games.

#include <optional>
#include <span>

#include "book/chess/game.hpp"

namespace bookctl {

struct GameEnd {
    enum class Kind : std::uint8_t { normal, adjudication, time_forfeit };

    book::Result result = book::Result::unknown;
    Kind kind = Kind::normal;
    std::string_view reason{};
};

/// Returns the value for the PGN Termination tag.
std::string_view to_string(GameEnd::Kind kind) noexcept;

struct AdjudicationRules {
    static constexpr std::size_t kResignPlyCount = 6;
    static constexpr std::size_t kDrawPlyCount = 10;
    static constexpr int kMinDrawPly = 80;

    /// A side wins if it leads by at least this many centipawns for `kResignPlyCount` plies. 0 disables the
    /// rule.
    int resign_threshold = 600;
    /// A game is drawn if the score stays within this many centipawns of 0 for `kDrawPlyCount` plies. 0
    /// disables the rule.
    int draw_threshold = 10;
    /// A game of this length is drawn.
    int max_plies = 400;
};

/// Returns nullopt if the game continues. `scores` are the engines' scores for the latest consecutive moves,
/// in centipawns for White.
std::optional<GameEnd> adjudicate_game(const AdjudicationRules& rules, int ply_count,
                                       std::span<const int> scores);

}  // namespace bookctl
