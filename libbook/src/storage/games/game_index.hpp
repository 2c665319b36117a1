#pragma once

// The table `game_index`, which maps a move of a position to the ids of its stored games.
//
// Most moves have one game, so a key for each would double the size. A record is therefore a bucket of all
// moves whose keys share their top bits. Writes only append to a bucket, so a move can have several lists.
// Like `moves`, the index has a small second level, which spares a small import from rewriting all buckets.

#include <span>

#include "storage/games/game_record.hpp"
#include "storage/transaction.hpp"

namespace book {

/// With more buckets, the rows of a typical book would leave a tenth of each SQLite page unused.
inline constexpr unsigned kIndexBucketShift = 51;
/// The table key of a bucket is its number, plus this in the second level.
inline constexpr Key kIndexBucketCount = Key{1} << (64 - kIndexBucketShift);

/// Returns a hash of a position and a move. It has the top 16 bits of `position_key`, and 0 in the low 8.
constexpr Key make_move_key(Key position_key, Move move) noexcept {
    const Key move_hash = move.code() * 0x9E3779B97F4A7C15 >> 16;
    return (position_key ^ move_hash) & ~Key{0xff};
}

#pragma pack(push, 4)
/// One move of one game.
struct Posting {
    Key key;  ///< The move key, plus the index of the color that moves.
    GameId game_id;
};
#pragma pack(pop)

/// Games with the same move, in no particular order.
struct PostingList {
    Key move_key;
    Color side;
    GameId first_id;
    std::string_view differences;  ///< From each id to the next, encoded.

    template <class Visit>
    void for_each_id(Visit visit) const {
        GameId id = first_id;
        visit(id);
        for (ByteReader in(differences); !in.at_end();)
            visit(id += static_cast<GameId>(in.read_signed_varint()));
    }
};

/// Appends the lists of the record `bucket`, whose table key is `key`, to `lists`. They refer to `bucket`.
void decode_index_bucket(Key key, EncodedBlock bucket, std::vector<PostingList>& lists);

/// Encodes lists of one bucket. The result can be appended to other lists of that bucket.
class IndexBucketEncoder {
public:
    void add(const PostingList& list);
    void clear() noexcept { out_.truncate(); }
    [[nodiscard]] EncodedBlock get_block() const noexcept { return {out_.view()}; }

private:
    ByteWriter out_;
    Key previous_key_ = 0;
};

/// Buckets by their number.
using IndexBatch = RecordBatch<Table::game_index>;
/// Encodes `postings`, which are sorted by key, with `id_offset` added to each id. Omits the moves with fewer
/// than `min_game_count` postings.
IndexBatch encode_postings(std::span<const Posting> postings, GameId id_offset,
                           std::uint64_t min_game_count = 0);

class GameIndexWriter {
public:
    /// Chooses the level for about `posting_count` new postings, and compacts the index if necessary.
    GameIndexWriter(Transaction& transaction, std::uint64_t posting_count);

    void append(const IndexBatch& batch);

private:
    void compact_second_level();

    Transaction* transaction_;
    Key level_offset_ = 0;
};

/// Caches one bucket, so lookups are fastest in key order. The store must not change during its lifetime.
class GameIndexReader {
public:
    explicit GameIndexReader(Store& store) : store_(&store) {}

    /// The result is valid until the next call.
    std::span<const PostingList> find_lists(Key move_key);

private:
    Store* store_;
    Key bucket_number_ = kIndexBucketCount;
    std::string bucket_;
    std::vector<PostingList> lists_;  ///< Sorted by move key.
};

}  // namespace book
