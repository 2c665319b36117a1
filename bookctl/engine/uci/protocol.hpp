#pragma once

// Parsing and formatting of UCI messages. No I/O.

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "book/chess/game.hpp"

namespace bookctl::uci {

/// Removes the first token from `text` and returns it. Returns an empty view if there is none.
std::string_view consume_token(std::string_view& text) noexcept;
inline std::string_view peek_token(std::string_view text) noexcept {
    return consume_token(text);
}

/// Returns `line` from its first GUI command on, because UCI ignores unknown tokens before a command. Returns
/// all of `line` if it has none, since it may be an engine-specific command.
std::string_view skip_to_command(std::string_view line) noexcept;

/// Returns the legal move for a `token` such as `e2e4`, or the null move.
book::Move read_move(const book::Position& position, std::string_view token);

/// A score for the side to move.
struct Score {
    /// A mate is worth this many centipawns, minus the number of moves to mate.
    static constexpr int kMate = 32'000;

    int centipawns = 0;
    /// Moves to mate: positive if the side to move mates, otherwise it is mated. `centipawns` is set too.
    std::optional<int> mate{};
    /// The score is only a lower or an upper bound.
    bool is_bound = false;

    static Score from_mate(int move_count) noexcept {
        return {.centipawns = (move_count > 0 ? kMate : -kMate) - move_count, .mate = move_count};
    }
};

/// An `info` line that has a score.
struct Info {
    Score score{};
    int multipv = 1;
    int depth = 0;
    std::uint64_t nodes = 0;
    std::string pv{};
};

/// Returns nullopt unless `line` is an `info` line with a score.
std::optional<Info> read_info(std::string_view line);

/// The arguments of `go`. Arrays are indexed by color.
struct Go {
    std::optional<std::int64_t> nodes{};
    std::optional<std::int64_t> depth{};
    std::optional<std::int64_t> mate{};
    std::optional<std::chrono::milliseconds> movetime{};
    std::array<std::optional<std::chrono::milliseconds>, 2> time{};
    std::array<std::optional<std::chrono::milliseconds>, 2> increment{};
    std::optional<std::int64_t> movestogo{};
    bool infinite = false;
    bool ponder = false;
    /// In UCI notation. Empty for all moves.
    std::vector<std::string> searchmoves{};

    /// Whether the search ends without `stop`, ignoring `ponder`.
    [[nodiscard]] bool is_limited() const noexcept {
        return !infinite && (nodes || depth || mate || movetime || time[0] || time[1]);
    }
    /// Returns the maximum duration of a search for `side`, or nullopt if it has no time limit.
    [[nodiscard]] std::optional<std::chrono::milliseconds> get_max_search_time(
        book::Color side) const noexcept;
};

/// Ignores unknown tokens, as UCI requires.
Go read_go(std::string_view line);
std::string format_go_command(const Go& go);

/// Returns nullopt unless `line` describes a legal game in the notation of `variant`, which is `chess960`
/// if `UCI_Chess960` is set.
std::optional<book::Game> read_position(std::string_view line, book::Variant variant);
/// A Chess960 game gets a Shredder-FEN, which is unambiguous. The engine must have `UCI_Chess960` set.
std::string format_position_command(const book::Game& game);

/// The value of a string option that stands for the empty string.
inline constexpr std::string_view kEmptyValue = "<empty>";

/// The name and value in `option name NAME type ...` or `setoption name NAME value VALUE`.
struct Option {
    std::string name;
    std::string value;
};

/// The result's `value` is the rest of `line` after the token `value_keyword`.
Option read_option(std::string_view line, std::string_view value_keyword);
/// Throws `book::Error` if `option` contains a line break.
std::string format_setoption_command(const Option& option);

}  // namespace bookctl::uci
