#pragma once

// The records of the tables `roots` and `games`, and of the tables of stored games.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "book/chess/types.hpp"

namespace book {

/// A root position other than the standard one. A traversal needs its FEN, because a key is not reversible.
struct RootPosition {
    std::string fen;
};

/// Hashes that show whether a game can be the continuation of an unfinished one.
struct GameSignature {
    /// The ply counts at which `line` samples the main line.
    static constexpr std::array<std::size_t, 12> kCheckpoints = {1, 2, 3, 4, 5, 6, 8, 10, 14, 20, 30, 50};
    static constexpr unsigned kBitsPerCheckpoint = 4;
    static constexpr unsigned kPairingBits = 40;

    /// A hash of the start position and the tags that are known when a game starts. It is 0, and the game has
    /// no signature, unless both players are known.
    std::uint64_t pairing = 0;
    /// From the low bits, for each checkpoint that the game reaches: a nonzero hash of the moves up to it.
    std::uint64_t line = 0;
    std::uint8_t end_time = 0;  ///< A nonzero hash of the EndTime tag, or 0 if it is unknown.
};

/// The data needed to subtract an unfinished game from the counts.
struct UnfinishedGame {
    Result result = Result::unknown;  ///< A truncated game can have one in its Result tag.
    std::uint64_t ply_count = 0;      ///< The number of complete moves in the PGN.
    std::string fen{};                ///< Empty for the standard starting position.
    std::vector<Move> moves{};        ///< Up to the ply limit.
};

/// The part of an imported game that is included in the counts.
struct ImportedGame {
    static constexpr int kMaxPlies = 1000;

    std::array<std::uint16_t, 2> plies{};  ///< By color: the ply limit up to which its moves are counted.
    /// The key that format version 1 gives this game; 0 if that version imported it, so that it is the key.
    std::uint64_t version_1_fingerprint = 0;
    GameSignature signature{};                   ///< Only with `version_1_fingerprint`.
    std::optional<UnfinishedGame> unfinished{};  ///< Only with `signature`.

    /// Keeps the higher ply limit of each color, and the more complete data.
    void merge(const ImportedGame& other);

    /// True if both records count moves of the same side.
    [[nodiscard]] bool overlaps(const ImportedGame& other) const noexcept {
        return (plies[0] > 0 && other.plies[0] > 0) || (plies[1] > 0 && other.plies[1] > 0);
    }
};

/// A record of a table of stored games. Its codec is in storage/games, which an engine does not link.
struct EncodedBlock {
    std::string_view bytes;  ///< Not empty. After a read, it is valid as long as the `RecordView`.
};

/// Merge operator: keeps the lexicographically least FEN. FENs of one position differ only in their move
/// counters, and this choice makes the result independent of the order of imports and merges.
void merge_roots(std::vector<RootPosition>& roots, std::span<const RootPosition> incoming);

/// Merge operator: see `ImportedGame::merge`.
void merge_imported_games(std::vector<ImportedGame>& games, std::span<const ImportedGame> incoming);

}  // namespace book
