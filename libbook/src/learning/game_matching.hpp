#pragma once

// Decides whether a report describes a game that the book already has. A live report has no tags, so it is
// identified by its start, its side and its moves, which are a prefix of the moves of any later report.

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "learning/game_report.hpp"
#include "storage/store.hpp"

namespace book {

struct LiveMatch {
    enum class Kind : std::uint8_t {
        earlier_report,  ///< The new report replaces the stored one.
        later_report,    ///< The stored report is more complete, and stays.
    };
    Kind kind;
    std::uint64_t id;
};

/// Finds a stored report of the same game as `live_report`. Reads only the recent records of `store`.
std::optional<LiveMatch> find_live_match(Store& store, const GameReport& live_report);

/// All learned games of a book, indexed for matching games from files.
class LearnedGameIndex {
public:
    explicit LearnedGameIndex(Store& store);

    /// Adds the fingerprint of `file_report` for its side. If it was present, returns the id of the stored
    /// record, or 0 if an earlier call added it. A game that format version 1 stored gets that fingerprint.
    std::optional<std::uint64_t> insert(GameReport& file_report);

    enum class OutcomeMatch : std::uint8_t { same, any };
    /// Finds and removes a live record of `file_game`. Returns its id, or 0.
    std::uint64_t claim_live_record(const LearnedGame& file_game, OutcomeMatch outcome_match);
    /// Likewise for a record that was read from a file while `file_game` was being written to it.
    std::uint64_t claim_truncated_record(const LearnedGame& file_game);

private:
    struct Candidate {
        std::uint64_t id;
        Outcome outcome;
        bool accepts_other_outcome;
    };

    std::array<std::unordered_map<std::uint64_t, std::uint64_t>, 2>
        ids_by_fingerprint_;  ///< Indexed by side.
    /// The live records by a signature of start, side and moves, oldest first.
    std::unordered_map<std::string, std::vector<Candidate>> live_records_;
    std::set<std::size_t, std::greater<>> signature_lengths_;
    std::vector<std::pair<std::uint64_t, LearnedGame>> truncated_records_;
};

}  // namespace book
