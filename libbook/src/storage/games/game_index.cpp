#include "storage/games/game_index.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace book {
namespace {

/// A list starts with these low bytes of its move key. The bits above them rarely differ from the previous
/// list's.
constexpr std::size_t kStoredKeyBytes = 5;
constexpr unsigned kOmittedKeyBits = 8;
// The varint that follows has these flags below the first id.
constexpr std::uint64_t kHasDifferencesBit = 1;
constexpr std::uint64_t kBlackBit = 2;
constexpr std::uint64_t kHasPrefixBit = 4;
constexpr unsigned kFirstIdShift = 3;
/// The prefix of a move key is its bits between the stored bytes and the bucket number.
constexpr unsigned kPrefixShift = 48;
constexpr unsigned kPrefixLimit = 1U << (kIndexBucketShift - kPrefixShift);

}  // namespace

void decode_index_bucket(Key key, EncodedBlock bucket, std::vector<PostingList>& lists) {
    Key prefix = 0;
    for (ByteReader in(bucket.bytes); !in.at_end();) {
        Key stored_key = 0;
        std::memcpy(&stored_key, in.read_bytes(kStoredKeyBytes).data(), kStoredKeyBytes);
        const std::uint64_t head = in.read_varint();
        if (head >> kFirstIdShift > std::numeric_limits<GameId>::max()) throw_decode_error();
        if ((head & kHasPrefixBit) != 0) prefix = read_varint_below(in, kPrefixLimit);
        lists.push_back({key << kIndexBucketShift | prefix << kPrefixShift | stored_key << kOmittedKeyBits,
                         (head & kBlackBit) != 0 ? Color::black : Color::white,
                         static_cast<GameId>(head >> kFirstIdShift),
                         (head & kHasDifferencesBit) != 0 ? in.read_string() : std::string_view()});
    }
}

void IndexBucketEncoder::add(const PostingList& list) {
    const bool has_prefix = out_.size() == 0 || (previous_key_ ^ list.move_key) >> kPrefixShift != 0;
    previous_key_ = list.move_key;
    const Key stored_key = list.move_key >> kOmittedKeyBits;
    std::memcpy(out_.extend(kStoredKeyBytes), &stored_key, kStoredKeyBytes);
    out_.write_varint(std::uint64_t{list.first_id} << kFirstIdShift | (has_prefix ? kHasPrefixBit : 0) |
                      (list.side == Color::black ? kBlackBit : 0) |
                      (list.differences.empty() ? 0 : kHasDifferencesBit));
    if (has_prefix) out_.write_varint((list.move_key >> kPrefixShift) % kPrefixLimit);
    if (!list.differences.empty()) out_.write_string(list.differences);
}

IndexBatch encode_postings(std::span<const Posting> postings, GameId id_offset,
                           std::uint64_t min_game_count) {
    IndexBatch batch;
    IndexBucketEncoder bucket;
    ByteWriter differences;
    for (auto posting = postings.begin(); posting != postings.end();) {
        const auto list_begin = posting;
        const Posting first = *posting;
        differences.truncate();
        for (++posting; posting != postings.end() && posting->key == first.key; ++posting)
            differences.write_signed_varint(std::int64_t{posting->game_id} - posting[-1].game_id);
        if (static_cast<std::uint64_t>(posting - list_begin) >= min_game_count) {
            bucket.add({first.key & ~Key{1}, static_cast<Color>(first.key & 1), first.game_id + id_offset,
                        differences.view()});
        }
        if (posting != postings.end() && (posting->key ^ first.key) >> kIndexBucketShift == 0) continue;
        if (!bucket.get_block().bytes.empty()) batch.add(first.key >> kIndexBucketShift, bucket.get_block());
        bucket.clear();
    }
    return batch;
}

GameIndexWriter::GameIndexWriter(Transaction& transaction, std::uint64_t posting_count)
    : transaction_(&transaction) {
    constexpr std::uint64_t kBytesPerList = 8;
    constexpr std::uint64_t kMinLevelRatio = 8;
    std::uint64_t list_count = posting_count;
    for (Cursor<Table::game_index> cursor(transaction.store(), kIndexBucketCount); cursor.next();)
        list_count += cursor.records().size_bytes() / kBytesPerList;
    if (list_count * kMinLevelRatio <= transaction.metadata().move_count) {
        level_offset_ = kIndexBucketCount;
    } else {
        compact_second_level();
    }
}

void GameIndexWriter::append(const IndexBatch& batch) {
    IndexBatch combined;
    std::string bytes;
    for (BatchCursor cursor(batch); cursor.next();) {
        const Key key = cursor.key() + level_offset_;
        bytes = transaction_->store().get<Table::game_index>(key).value_or(EncodedBlock()).bytes;
        bytes += cursor.records().decode_single().bytes;
        combined.add(key, EncodedBlock{bytes});
    }
    transaction_->put(combined);
}

void GameIndexWriter::compact_second_level() {
    constexpr std::size_t kBatchBytes = 1 << 16;
    for (Key first_key = kIndexBucketCount;;) {
        IndexBatch buckets;
        IndexBatch erasures;
        for (Cursor<Table::game_index> cursor(transaction_->store(), first_key);
             buckets.size_bytes() < kBatchBytes && cursor.next(); first_key = cursor.key() + 1) {
            buckets.add(cursor.key() - kIndexBucketCount, cursor.records());
            erasures.add_erasure(cursor.key());
        }
        if (buckets.empty()) return;
        append(buckets);
        transaction_->put(erasures);
    }
}

std::span<const PostingList> GameIndexReader::find_lists(Key move_key) {
    if (const Key bucket_number = move_key >> kIndexBucketShift; bucket_number != bucket_number_) {
        bucket_number_ = kIndexBucketCount;  // Stays invalid if a read throws.
        bucket_.clear();
        for (const Key key : {bucket_number, bucket_number + kIndexBucketCount})
            bucket_ += store_->get<Table::game_index>(key).value_or(EncodedBlock()).bytes;
        lists_.clear();
        decode_index_bucket(bucket_number, {bucket_}, lists_);
        if (!std::ranges::is_sorted(lists_, {}, &PostingList::move_key))
            std::ranges::sort(lists_, {}, &PostingList::move_key);
        bucket_number_ = bucket_number;
    }
    return std::ranges::equal_range(lists_, move_key, {}, &PostingList::move_key);
}

}  // namespace book
