#pragma once

#include "engine/match/match.hpp"
#include "engine/match/match_statistics.hpp"
#include "engine/match/pair_statistics.hpp"
#include "formats/io/input.hpp"
#include "operations/engine_job.hpp"
#include "operations/open_book.hpp"

namespace bookctl {

struct AutoplayPlayer {
    BookPaths book_paths{};  ///< An empty `path` means no book.
    book::Settings settings{};
    bool learns = false;
    std::optional<std::int64_t> nodes{};  ///< Per move.
    std::optional<int> elo{};
};

struct AutoplayOptions {
    /// The node limit of `player` if it has none and the match has no clock.
    static constexpr std::int64_t kDefaultNodes = 10'000;
    /// Without jitter, a deterministic engine plays the same game twice against itself, and every pair is
    /// tied.
    static constexpr int kSuiteNodeJitter = 20;

    AutoplayPlayer player{.learns = true};
    AutoplayPlayer opponent{};  ///< `nodes` defaults to that of `player`.
    EngineJobOptions job{};
    /// If its `command` is empty, the opponent uses `job.engine`, with these UCI options in addition.
    EngineSpec opponent_engine{};
    MatchRules rules{};  ///< Its `game_count` and `node_jitter` are replaced by the next two members.
    /// The default is that of `MatchRules`, or two games for each opening of `suite`.
    std::optional<std::uint64_t> game_count{};
    std::optional<int> node_jitter{};  ///< The default is 0, or `kSuiteNodeJitter` with a `suite`.
    /// Replaces `rules.openings`. If it has more openings than the match has pairs, a random sample is
    /// played.
    std::optional<formats::Input> suite{};
    std::optional<book::Variant> variant{};  ///< If set, only the openings of `suite` that have this variant.
    /// Without a `suite`, replaces `rules.openings` by the starting positions of Chess960 in random order.
    bool uses_chess960_starts = false;
    std::optional<std::uint64_t> seed{};              ///< For the book moves, the node jitter and the suite.
    std::optional<std::filesystem::path> pgn_path{};  ///< Written if at least one game finishes.
    bool force = false;                               ///< Replace an existing file at `pgn_path`.
};

struct AutoplayResult {
    MatchStatistics match_statistics{};  ///< For `AutoplayOptions::player`.
    PairStatistics pair_statistics{};    ///< Empty without a suite.
    RunStatistics run_statistics{};
};

/// `AutoplayOptions::pgn_path` exists and `force` is not set. Unlike an export, the games of an earlier match
/// cannot be regenerated.
class MatchFileExistsError : public book::Error {
public:
    explicit MatchFileExistsError(const std::filesystem::path& path)
        : Error(book::ErrorCode::already_exists, path.string() + " exists; choose another name") {}
};

/// Plays a match and learns each game as it ends. After an interruption it returns the finished games.
/// Finished games are written to `options.pgn_path` even if it throws `EngineError`.
AutoplayResult run_autoplay(const AutoplayOptions& options);

}  // namespace bookctl
