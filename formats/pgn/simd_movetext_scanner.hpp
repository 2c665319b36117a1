#pragma once

#include <array>
#include <string_view>

#include "chess/unresolved_move.hpp"

namespace formats {

/// The fast path for ordinary movetext. It finds token boundaries with SIMD instructions and caches the
/// result of `book::read_token`; a game database has only a few thousand distinct tokens.
class SimdMovetextScanner {
public:
    /// The bytes consumed per iteration, and so an upper bound on the moves that it adds.
    static constexpr std::size_t kStride = 56;

    struct MoveBuffer {
        book::UnresolvedMove* moves;
        std::uint32_t* offsets;
        std::size_t count;
        std::size_t capacity;
    };

    /// AVX2 is used if `allows_avx2` is set and the processor has it. Only tests pass the argument.
    explicit SimdMovetextScanner(bool allows_avx2 = true) noexcept;

    /// Appends moves to `buffer` and skips move numbers, NAGs and comments, until another token occurs or
    /// `buffer` is nearly full. `offset` and the returned offset are between tokens and outside comments.
    std::size_t scan_moves(std::string_view text, std::size_t offset, MoveBuffer& buffer) noexcept;

private:
    enum class TokenAction : std::uint32_t { skip = 0, move = 1, stop = 2 };
    struct TokenCacheEntry {
        std::uint64_t token = 0;
        book::UnresolvedMove move;
        TokenAction action = TokenAction::stop;
    };
    static constexpr unsigned kCacheBits = 13;

    static std::size_t get_slot_index(std::uint64_t token) noexcept {
        return token * 0x9E3779B97F4A7C15 >> (64 - kCacheBits);
    }
    /// Loads the entry of `token` into `cache_`.
    [[gnu::noinline]] void load_entry(std::uint64_t token) noexcept;
    /// Implements `scan_moves` with the instructions of `Classifier`.
    template <class Classifier>
    std::size_t scan_blocks(std::string_view text, std::size_t offset, MoveBuffer& buffer) noexcept;
    std::size_t scan_blocks_with_avx2(std::string_view text, std::size_t offset, MoveBuffer& buffer) noexcept;

    bool uses_avx2_;
    std::array<TokenCacheEntry, 1 << kCacheBits> cache_{};
    /// Entries evicted from `cache_`, so that colliding tokens are not parsed repeatedly.
    std::array<TokenCacheEntry, 1 << (kCacheBits - 2)> victim_cache_{};
};

}  // namespace formats
