#include "formats/io/record_cache.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "formats/io/external_sorter.hpp"
#include "support/property.hpp"

TEST_CASE("a record cache reads and writes like a vector, at any buffer, cache and block size") {
    test::check_property(60, [] {
        std::mt19937 rng(static_cast<unsigned>(test::generate_index(1000)));
        formats::RecordFile<std::size_t> file({}, test::generate_index(400));
        std::vector<std::size_t> expected(1 + test::generate_index(200));
        for (std::size_t& value : expected) file.append(value = rng());
        formats::RecordCache<std::size_t> cache(file, test::generate_index(600), test::generate_index(100));
        for (int access = 0; access < 300; ++access) {
            const std::size_t index = rng() % expected.size();
            RC_ASSERT(cache[index] == expected[index]);
            cache[index] = expected[index] = rng();
        }
        cache.flush();
        std::vector<std::size_t> actual(expected.size());
        file.read(0, actual);
        RC_ASSERT(actual == expected);
    });
}

TEST_CASE("a reused external sort by key equals std::sort, at any budget") {
    struct KeyedRecord {
        std::uint64_t key = 0;
    };
    using Sorter = formats::ExternalSorter<KeyedRecord, formats::ByUniformKey>;
    test::check_property(40, [] {
        std::mt19937_64 rng(test::generate_index(1000));
        Sorter sorter({test::generate_index(3000), {}}, test::generate_index(3000));
        for (int round = 0; round < 2; ++round, sorter.clear()) {
            const std::size_t shift = test::generate_index(64);
            std::vector<std::uint64_t> expected(test::generate_index(300));
            for (std::uint64_t& key : expected) sorter.add({key = rng() >> shift});
            sorter.flush();
            std::ranges::sort(expected);
            std::vector<std::uint64_t> actual;
            for (Sorter::Reader reader(sorter); !reader.empty(); reader.pop())
                actual.push_back(reader.front().key);
            RC_ASSERT(actual == expected);
        }
    });
}
