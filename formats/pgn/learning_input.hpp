#pragma once

#include <map>

#include "book/error.hpp"
#include "formats/io/input.hpp"
#include "formats/pgn/filter.hpp"
#include "learning/game_report.hpp"

namespace formats {

struct LearningInputOptions {
    /// If `filter.players` is empty, the learner is the only player who appears in every game.
    GameFilter filter{};
    bool both_sides = false;  ///< Learn both sides of every game.
    bool strict = false;
    DiagnosticHandler on_diagnostic{};
};

struct LearningInput {
    /// Includes the games that ended abnormally, marked as excluded, since they can replace a live report.
    std::vector<book::GameReport> games;
    /// The number of games with each Termination value that is not recognized. They are learned.
    std::map<std::string, std::uint64_t> unrecognized_terminations;
    FilterReport filter_report;
    std::string player;  ///< The detected learner, if none was requested.
    // Games that are not learned.
    std::uint64_t filtered_count = 0;
    std::uint64_t skipped_count = 0;
    /// Unfinished, or lost on time, by a crash or by an illegal move.
    std::uint64_t abnormal_termination_count = 0;
    std::uint64_t incomplete_count = 0;
};

/// The requested player is in no game, or no player was requested and the games do not determine one.
class PlayerSelectionError : public book::Error {
public:
    PlayerSelectionError(const std::string& reason, const std::string& player_list)
        : Error(book::ErrorCode::invalid_argument, reason + ". " + player_list),
          reason_size_(reason.size()) {}

    /// Returns the message with `hint` inserted between the reason and the list of players.
    [[nodiscard]] std::string format_with_hint(const std::string& hint) const {
        return std::string(what()).insert(reason_size_, "; " + hint);
    }

private:
    std::size_t reason_size_;
};

/// Reads the games to learn from PGN. Throws `PlayerSelectionError`, or `book::Error` if no game is usable.
LearningInput read_learning_input(const InputList& inputs, const LearningInputOptions& options);

}  // namespace formats
