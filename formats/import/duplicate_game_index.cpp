#include "formats/import/duplicate_game_index.hpp"

#include <algorithm>
#include <cassert>
#include <ranges>
#include <utility>

#include "base/key_sort.hpp"
#include "editing/unfinished_games.hpp"
#include "formats/import/table_writer.hpp"

namespace formats {
namespace {

constexpr std::uint64_t get_fingerprint(std::uint64_t slot) noexcept {
    return slot & ~std::uint64_t{kBothColors};
}

}  // namespace

DuplicateGameIndex::DuplicateGameIndex(book::Store& store, bool ignores_stored_games,
                                       std::filesystem::path temporary_directory)
    : shards_(std::size_t{1} << kShardBits), temporary_directory_(std::move(temporary_directory)) {
    if (store.is_new() || ignores_stored_games) return;
    const book::Snapshot snapshot(store);
    const book::BookMetadata metadata = store.get_metadata();
    moves_revision_ = metadata.moves_revision;
    for (book::Cursor<book::Table::games> cursor(store); cursor.next();) {
        const book::ImportedGame game = cursor.get_record();
        StoredGames& games = game.version_1_fingerprint == 0 ? version_1_games_ : stored_games_;
        games.keys.reserve(metadata.game_count);
        games.limits.reserve(metadata.game_count);
        games.keys.push_back(cursor.key());
        games.limits.push_back(game.plies);
        if (game.unfinished) unfinished_fingerprints_.push_back(cursor.key());
    }
}

const DuplicateGameIndex::PlyLimits* DuplicateGameIndex::StoredGames::find(std::uint64_t key) const noexcept {
    const auto found = std::ranges::lower_bound(keys, key);
    return found == keys.end() || *found != key ? nullptr
                                                : &limits[static_cast<std::size_t>(found - keys.begin())];
}

std::uint64_t DuplicateGameIndex::get_key(const GameIdentity& identity) const noexcept {
    return version_1_games_.find(identity.version_1_fingerprint) != nullptr ? identity.version_1_fingerprint
                                                                            : identity.fingerprint;
}

DuplicateGameIndex::PlyLimits DuplicateGameIndex::get_stored_limits(
    const GameIdentity& identity) const noexcept {
    // After a merge, the two sides of a game can be stored under different fingerprints.
    PlyLimits limits{};
    for (const PlyLimits* stored :
         {stored_games_.find(identity.fingerprint), version_1_games_.find(identity.version_1_fingerprint)}) {
        if (stored != nullptr)
            limits = {std::max(limits[0], (*stored)[0]), std::max(limits[1], (*stored)[1])};
    }
    return limits;
}

std::uint64_t& DuplicateGameIndex::Shard::find_slot(std::uint64_t key) noexcept {
    std::size_t slot_index = (key << kShardBits >> 32) * slots.size() >> 32;
    while (slots[slot_index] != 0 && get_fingerprint(slots[slot_index]) != key)
        slot_index = slot_index + 1 == slots.size() ? 0 : slot_index + 1;
    return slots[slot_index];
}

void DuplicateGameIndex::Shard::grow() {
    std::vector<std::uint64_t> old_slots(slots.size() + slots.size() / 2);
    old_slots.swap(slots);
    for (const std::uint64_t slot : old_slots) {
        if (slot != 0) find_slot(get_fingerprint(slot)) = slot;
    }
}

ColorMask DuplicateGameIndex::get_unclaimed_sides(const GameIdentity& identity, ColorMask sides) noexcept {
    if (sides == 0) return 0;
    const std::uint64_t key = get_key(identity);
    Shard& shard = shards_[get_shard_index(key)];
    const tbb::spin_mutex::scoped_lock lock(shard.mutex);
    return sides & ~static_cast<ColorMask>(shard.find_slot(key));
}

ColorMask DuplicateGameIndex::claim(const GameIdentity& identity, ColorMask sides,
                                    const book::UnfinishedGame* unfinished) {
    const std::uint64_t key = get_key(identity);
    assert(key != 0 && (key & kBothColors) == 0);
    Shard& shard = shards_[get_shard_index(key)];
    const tbb::spin_mutex::scoped_lock lock(shard.mutex);
    if (shard.used * 5 >= shard.slots.size() * 4) shard.grow();
    std::uint64_t& slot = shard.find_slot(key);
    shard.used += slot == 0 ? 1 : 0;
    const ColorMask unclaimed_sides = sides & ~static_cast<ColorMask>(slot);
    slot |= key | sides;
    if (unclaimed_sides == 0) return 0;

    if (key != identity.fingerprint) {
        shard.claims.push_back({key | unclaimed_sides, 0, {}});
    } else {
        shard.claims.push_back({key | unclaimed_sides, identity.version_1_fingerprint, identity.signature});
        if (unfinished != nullptr) shard.unfinished_games.emplace(key, *unfinished);
    }
    if (shard.claims.size() == kClaimsPerBlock) spill_claims(shard);
    return unclaimed_sides;
}

void DuplicateGameIndex::spill_claims(Shard& shard) {
    const std::string_view bytes(reinterpret_cast<const char*>(shard.claims.data()),
                                 kClaimsPerBlock * sizeof(Claim));
    const std::scoped_lock lock(spill_mutex_);
    if (!spill_file_) spill_file_.emplace(platform::File::create_temporary(temporary_directory_));
    spill_file_->write_at(spill_size_, bytes);
    shard.block_offsets.push_back(std::exchange(spill_size_, spill_size_ + bytes.size()));
    shard.claims.clear();
}

void DuplicateGameIndex::take_claims(Shard& shard, std::vector<Claim>& claims) const {
    shard.slots = std::vector<std::uint64_t>();
    claims.resize(shard.block_offsets.size() * kClaimsPerBlock);
    for (std::size_t i = 0; spill_file_ && i < shard.block_offsets.size(); ++i) {
        spill_file_->read_at(shard.block_offsets[i], {reinterpret_cast<char*>(&claims[i * kClaimsPerBlock]),
                                                      kClaimsPerBlock * sizeof(Claim)});
    }
    claims.append_range(shard.claims);
}

bool DuplicateGameIndex::has_changed(std::uint64_t key, const PlyLimits& current_limits) const noexcept {
    const PlyLimits* stored = stored_games_.find(key);
    if (stored == nullptr) stored = version_1_games_.find(key);
    return current_limits != (stored != nullptr ? *stored : PlyLimits{});
}

void DuplicateGameIndex::check_claims_unchanged(book::Store& store) const {
    std::vector<std::uint64_t> keys;
    for (const Shard& shard : shards_) {
        keys.clear();
        for (const std::uint64_t slot : shard.slots) {
            if (slot != 0) keys.push_back(get_fingerprint(slot));
        }
        std::ranges::sort(keys);
        for (const std::uint64_t key : keys) {
            if (has_changed(key, store.get<book::Table::games>(key).value_or(book::ImportedGame{}).plies))
                throw ConcurrentImportError();
        }
    }
}

void DuplicateGameIndex::encode_shard(std::size_t shard_index, int plies, bool duplicates_allowed,
                                      book::RecordBatch<book::Table::games>& batch) {
    Shard& shard = shards_[shard_index];
    std::vector<Claim> claims;
    std::vector<Claim> sorted;
    take_claims(shard, claims);
    const KeyRange range = get_shard_range(shard_index);
    book::KeySorter().sort(claims, sorted, range.first, range.last);

    auto unfinished = shard.unfinished_games.begin();
    for (auto next = sorted.begin(); next != sorted.end();) {
        const std::uint64_t key = get_fingerprint(next->key);
        book::ImportedGame game{{}, next->version_1_fingerprint, next->signature};
        for (; next != sorted.end() && get_fingerprint(next->key) == key; ++next) {
            for (const book::Color side : {book::Color::white, book::Color::black}) {
                if ((next->key & to_color_mask(side)) != 0)
                    game.plies[book::index(side)] = static_cast<std::uint16_t>(plies);
            }
        }
        if (unfinished != shard.unfinished_games.end() && unfinished->first == key) {
            // Without a signature, the game neither supersedes another nor is superseded.
            if (duplicates_allowed) game.signature = {};
            if (!duplicates_allowed) game.unfinished = std::move(unfinished->second);
            ++unfinished;
        }
        batch.add(key, game);
    }
}

void DuplicateGameIndex::write(book::Transaction& transaction, int plies, bool duplicates_allowed) {
    book::Store& store = transaction.store();
    if (!store.is_new() && !duplicates_allowed) {
        check_claims_unchanged(store);
        // A concurrent import may have added an unfinished game.
        if (transaction.metadata().moves_revision != moves_revision_)
            unfinished_fingerprints_ = book::list_unfinished_games(store);
    }
    for (const Shard& shard : shards_)
        unfinished_fingerprints_.append_range(std::views::keys(shard.unfinished_games));
    book::sort_unique_keys(unfinished_fingerprints_);

    // Each range takes at least one page, which would waste space in a small book.
    const bool is_small = std::ranges::all_of(shards_, [](const Shard& shard) { return shard.used < 64; });
    const std::size_t shards_per_range = is_small ? shards_.size() : 1;
    std::vector<KeyRange> ranges;
    for (std::size_t i = 0; i < shards_.size(); i += shards_per_range)
        ranges.push_back({get_shard_range(i).first, get_shard_range(i + shards_per_range - 1).last});
    write_key_ranges<book::Table::games>(
        transaction, ranges,
        [&](std::size_t index, book::RecordBatch<book::Table::games>& batch) {
            batch.clear();
            for (std::size_t i = 0; i < shards_per_range; ++i)
                encode_shard(index * shards_per_range + i, plies, duplicates_allowed, batch);
        },
        [](std::size_t /*index*/) {});
}

}  // namespace formats
