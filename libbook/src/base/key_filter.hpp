#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/key_table.hpp"

namespace book {

/// A Bloom filter of position keys, in which a lookup reads one word. With 2 bytes per key, about 1% of the
/// absent keys pass it; with 1 byte, 4%.
class KeyFilter {
public:
    explicit KeyFilter(std::uint64_t byte_count)
        : words_(static_cast<std::size_t>(byte_count / sizeof(std::uint64_t) + 1)) {}

    void add(Key key) noexcept { words_[get_word_index(key)] |= get_mask(key); }
    /// True for every key that was added.
    [[nodiscard]] bool may_contain(Key key) const noexcept {
        return (~words_[get_word_index(key)] & get_mask(key)) == 0;
    }
    void prefetch(Key key) const noexcept { book::prefetch(words_[get_word_index(key)]); }

private:
    [[nodiscard]] std::size_t get_word_index(Key key) const noexcept {
        return static_cast<std::size_t>((key >> 32) * words_.size() >> 32);
    }
    static std::uint64_t get_mask(Key key) noexcept {
        return std::uint64_t{1} << (key & 63) | std::uint64_t{1} << (key >> 6 & 63) |
               std::uint64_t{1} << (key >> 12 & 63);
    }

    std::vector<std::uint64_t> words_;
};

}  // namespace book
