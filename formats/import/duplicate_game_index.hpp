#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <map>
#include <mutex>

#include "book/error.hpp"
#include "formats/import/game_header.hpp"
#include "formats/import/spill_buffer.hpp"
#include "platform/file.hpp"
#include "storage/transaction.hpp"

namespace formats {

/// Another import has stored some of this import's games since it began.
class ConcurrentImportError : public book::Error {
public:
    ConcurrentImportError()
        : Error(book::ErrorCode::busy,
                "a concurrent import added some of these games; run the command again") {}
};

/// Tracks the games in the book and those in this import, in at most 16 bytes of memory per finished game.
/// The member functions that precede `write` are thread-safe.
class DuplicateGameIndex {
public:
    /// By color; see `book::ImportedGame::plies`.
    using PlyLimits = std::array<std::uint16_t, 2>;

    /// If `ignores_stored_games` is set, the caller must clear the table `games` before `write`.
    DuplicateGameIndex(book::Store& store, bool ignores_stored_games,
                       std::filesystem::path temporary_directory);

    /// Returns the ply limits that the book stored for the game when the import began.
    [[nodiscard]] PlyLimits get_stored_limits(const GameIdentity& identity) const noexcept;
    /// Returns the subset of `sides` that this import has not yet claimed for the game.
    ColorMask get_unclaimed_sides(const GameIdentity& identity, ColorMask sides) noexcept;
    /// Claims `sides` of the game, and returns the subset that was unclaimed. `unfinished` is null for a
    /// finished game.
    ColorMask claim(const GameIdentity& identity, ColorMask sides, const book::UnfinishedGame* unfinished);

    /// Stores the claimed games with the ply limit `plies`. Unless `duplicates_allowed` is set, throws
    /// `ConcurrentImportError` if a concurrent import has stored one of them.
    void write(book::Transaction& transaction, int plies, bool duplicates_allowed);
    /// Returns the argument for `book::remove_superseded_games`. Call it after `write`.
    [[nodiscard]] std::span<const book::Key> unfinished_fingerprints() const noexcept {
        return unfinished_fingerprints_;
    }
    [[nodiscard]] bool is_claimed_unfinished_game(std::uint64_t fingerprint) const {
        return shards_[get_shard_index(fingerprint)].unfinished_games.contains(fingerprint);
    }

private:
    static constexpr unsigned kShardBits = 6;
    static constexpr std::size_t kClaimsPerBlock = 512;

    struct Claim {
        book::Key key;  ///< The two low bits hold a `ColorMask`.
        std::uint64_t version_1_fingerprint;
        book::GameSignature signature;
    };

    struct alignas(64) Shard {
        tbb::spin_mutex mutex;
        /// An open-addressing hash set of keys. The two low bits of a slot hold a `ColorMask`.
        std::vector<std::uint64_t> slots = std::vector<std::uint64_t>(16);
        std::size_t used = 0;
        std::vector<Claim> claims;                 ///< Those that have not been spilled.
        std::vector<std::uint64_t> block_offsets;  ///< In `spill_file_`.
        std::map<std::uint64_t, book::UnfinishedGame> unfinished_games;

        std::uint64_t& find_slot(std::uint64_t key) noexcept;
        void grow();
    };

    /// Sorted keys with their ply limits.
    struct StoredGames {
        std::vector<std::uint64_t> keys;
        std::vector<PlyLimits> limits;

        [[nodiscard]] const PlyLimits* find(std::uint64_t key) const noexcept;
    };

    static std::size_t get_shard_index(std::uint64_t key) noexcept { return key >> (64 - kShardBits); }
    static KeyRange get_shard_range(std::size_t shard_index) noexcept {
        const book::Key first = shard_index << (64 - kShardBits);
        return {first, first | ~book::Key{0} >> kShardBits};
    }
    /// Returns the game's key in the table `games`: its fingerprint, unless format version 1 imported it.
    [[nodiscard]] std::uint64_t get_key(const GameIdentity& identity) const noexcept;
    void spill_claims(Shard& shard);
    /// Replaces the contents of `claims` by those of `shard`, and frees the shard's hash set.
    void take_claims(Shard& shard, std::vector<Claim>& claims) const;
    /// Adds the games of a shard to `batch`. The other arguments are those of `write`.
    void encode_shard(std::size_t shard_index, int plies, bool duplicates_allowed,
                      book::RecordBatch<book::Table::games>& batch);
    /// Throws `ConcurrentImportError` if the record of a claimed game has changed since the import began.
    void check_claims_unchanged(book::Store& store) const;
    [[nodiscard]] bool has_changed(std::uint64_t key, const PlyLimits& current_limits) const noexcept;

    StoredGames stored_games_;
    StoredGames version_1_games_;
    std::uint64_t moves_revision_ = 0;
    std::vector<book::Key> unfinished_fingerprints_;
    std::vector<Shard> shards_;

    std::filesystem::path temporary_directory_;
    std::mutex spill_mutex_;
    std::optional<platform::File> spill_file_;
    std::uint64_t spill_size_ = 0;
};

}  // namespace formats
