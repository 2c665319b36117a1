#pragma once

// Matching of player names.

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace formats {

/// Removes differences of letter case in any script, Unicode composition, spacing and typography:
/// `Carlsen, M` becomes `carlsen,m`. Stored fingerprints depend on the result.
std::string normalize_name(std::string_view name);

struct PlayerName {
    PlayerName(std::string_view name);                                           // NOLINT(*-explicit-*)
    PlayerName(const std::string& name) : PlayerName(std::string_view(name)) {}  // NOLINT(*-explicit-*)

    std::string text;  ///< As written, in UTF-8.
    std::string key;   ///< The result of `normalize_name`.

    bool operator==(const PlayerName&) const = default;
};

/// Looks for the requested players among those of an input, and keeps the nearest names for each.
class PlayerSearch {
public:
    struct UnknownPlayer {
        std::string reason;         ///< `"Carlson" plays in none of these games`
        std::string nearest_names;  ///< `Nearest names: "Carlsen, M", "Karlsson, L"`
    };

    /// `requested` must be the same in each call, also for searches that are merged.
    void add(std::span<const PlayerName> requested, const PlayerName& player);
    void merge(const PlayerSearch& other);
    [[nodiscard]] std::vector<UnknownPlayer> get_unknown_players() const;

private:
    struct Candidate {
        double similarity;
        PlayerName name;
    };
    struct Request {
        std::string name;
        std::vector<std::string> words;  ///< Of `name`, each normalized.
        bool is_found = false;
        std::vector<Candidate> nearest{};  ///< By descending similarity, then by key.

        void add_candidate(double similarity, const PlayerName& player);
    };

    std::vector<Request> requests_;
};

}  // namespace formats
