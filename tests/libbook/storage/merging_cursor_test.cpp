#include "storage/merging_cursor.hpp"

#include <map>
#include <random>
#include <set>

#include "storage/record_batch.hpp"
#include "support/property.hpp"

namespace {

class KeySetCursor {
public:
    explicit KeySetCursor(const std::set<book::Key>& keys) : keys_(keys.begin(), keys.end()) {}

    bool next() {
        RC_ASSERT(read_count_ <= keys_.size());  // `next` must not be called again after the end.
        return ++read_count_ <= keys_.size();
    }
    [[nodiscard]] book::Key key() const { return keys_.at(read_count_ - 1); }

private:
    std::vector<book::Key> keys_;
    std::size_t read_count_ = 0;
};

/// Generates keys near both ends of the key space, so that sets overlap and include the extremes.
std::set<book::Key> generate_key_set(std::mt19937_64& rng) {
    std::set<book::Key> keys;
    const book::Key key_range = 1 + rng() % 40;
    for (std::size_t count = rng() % 60; count > 0; --count)
        keys.insert(rng() % 2 == 0 ? rng() % key_range : ~(rng() % key_range));
    return keys;
}

}  // namespace

TEST_CASE("a merging cursor visits each key once with the sources that contain it") {
    test::check_property(300, [] {
        std::mt19937_64 rng(test::generate_index(1'000'000));
        std::map<book::Key, std::vector<std::size_t>> expected;
        book::MergingCursor<KeySetCursor> cursor;
        const std::size_t source_count = rng() % 7;
        std::set<book::Key> keys;
        for (std::size_t source = 0; source < source_count; ++source) {
            if (source == 0 || rng() % 3 != 0) keys = generate_key_set(rng);
            for (const book::Key key : keys) expected[key].push_back(source);
            cursor.add_source(keys);
        }
        for (const auto& [key, sources] : expected) {
            RC_ASSERT(cursor.next());
            RC_ASSERT(cursor.key() == key);
            RC_ASSERT(std::ranges::equal(cursor.matches(), sources));
            for (std::size_t source = 0; source < source_count; ++source) {
                const KeySetCursor* match = cursor.find_match(source);
                RC_ASSERT((match != nullptr) == (std::ranges::count(sources, source) == 1));
                if (match != nullptr) RC_ASSERT(match->key() == key);
            }
        }
        RC_ASSERT(!cursor.next());
        RC_ASSERT(!cursor.next());
    });
}

TEST_CASE("merging two batches gives their union, with the merge operator applied to equal keys") {
    test::check_property(300, [] {
        std::mt19937_64 rng(test::generate_index(1'000'000));
        std::map<book::Key, std::uint16_t> expected;
        std::array<book::RecordBatch<book::Table::games>, 2> batches;
        for (auto& batch : batches) {
            for (const book::Key key : generate_key_set(rng)) {
                const auto ply_limit = static_cast<std::uint16_t>(rng() % 1000);
                batch.add(key, book::ImportedGame{{ply_limit, 0}});
                expected[key] = std::max(expected[key], ply_limit);
            }
        }
        batches[0].merge(batches[1]);
        book::BatchCursor cursor(batches[0]);
        for (const auto& [key, ply_limit] : expected) {
            RC_ASSERT(cursor.next());
            RC_ASSERT(cursor.key() == key);
            RC_ASSERT(cursor.records().decode_single().plies[0] == ply_limit);
        }
        RC_ASSERT(!cursor.next());
    });
}
