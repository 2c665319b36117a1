#pragma once

// Classification of 64 bytes of movetext, for `SimdMovetextScanner`. Bit i of a mask stands for byte i.

#include "formats/pgn/vector_scan.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#define BOOK_AVX2_TARGET gnu::target("avx2,bmi,bmi2,pclmul,popcnt")
#else
#define BOOK_AVX2_TARGET
#endif

namespace formats::scan {

struct BlockMasks {
    std::uint64_t separators;  ///< Whitespace and dots.
    std::uint64_t braces;
    /// The starts of some of the matches of `[1-9][0-9]\.`. Only the speed depends on which.
    std::uint64_t move_numbers;
};

struct PortableClassifier {
    static BlockMasks classify(const char* block) noexcept {
        return {match64<true, '.'>(block), match64<false, '{', '}'>(block), 0};
    }
    static std::uint64_t match_open_braces(const char* block) noexcept { return match64<false, '{'>(block); }
    /// Bit i of the result is the parity of bits 0 to i.
    static std::uint64_t compute_prefix_xor(std::uint64_t bits) noexcept {
        for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
        return bits;
    }
};

#ifdef __x86_64__
class Avx2Classifier {
public:
    static bool is_supported() noexcept {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul") &&
               __builtin_cpu_supports("popcnt");
    }

    [[BOOK_AVX2_TARGET]] static BlockMasks classify(const char* block) noexcept {
        // The last two bytes cannot start a move number, so the second half is tested from two bytes earlier.
        return {match_separators(block) | match_separators(block + 32) << 32,
                match_braces(block) | match_braces(block + 32) << 32,
                match_move_numbers(block) | match_move_numbers(block + 30) << 30};
    }
    [[BOOK_AVX2_TARGET]] static std::uint64_t match_open_braces(const char* block) noexcept {
        return to_mask(match(block, '{')) | to_mask(match(block + 32, '{')) << 32;
    }
    [[BOOK_AVX2_TARGET]] static std::uint64_t compute_prefix_xor(std::uint64_t bits) noexcept {
        const __m128i factor = _mm_cvtsi64_si128(static_cast<long long>(bits));
        return static_cast<std::uint64_t>(
            _mm_cvtsi128_si64(_mm_clmulepi64_si128(factor, _mm_set1_epi8(-1), 0)));
    }

private:
    [[BOOK_AVX2_TARGET]] static __m256i load(const char* bytes) noexcept {
        return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
    }
    [[BOOK_AVX2_TARGET]] static std::uint64_t to_mask(__m256i lanes) noexcept {
        return static_cast<std::uint32_t>(_mm256_movemask_epi8(lanes));
    }
    [[BOOK_AVX2_TARGET]] static __m256i match(const char* bytes, char c) noexcept {
        return _mm256_cmpeq_epi8(load(bytes), _mm256_set1_epi8(c));
    }
    [[BOOK_AVX2_TARGET]] static __m256i match_range(const char* bytes, char first, char last) noexcept {
        // The addition maps `last` to the highest signed value.
        const __m256i shifted = _mm256_add_epi8(load(bytes), _mm256_set1_epi8(static_cast<char>(127 - last)));
        return _mm256_cmpgt_epi8(shifted, _mm256_set1_epi8(static_cast<char>(126 - last + first)));
    }
    [[BOOK_AVX2_TARGET]] static std::uint64_t match_separators(const char* bytes) noexcept {
        return to_mask(_mm256_or_si256(match_range(bytes, 0, ' '), match(bytes, '.')));
    }
    [[BOOK_AVX2_TARGET]] static std::uint64_t match_braces(const char* bytes) noexcept {
        return to_mask(_mm256_or_si256(match(bytes, '{'), match(bytes, '}')));
    }
    [[BOOK_AVX2_TARGET]] static std::uint64_t match_move_numbers(const char* bytes) noexcept {
        const __m256i digits =
            _mm256_and_si256(match_range(bytes, '1', '9'), match_range(bytes + 1, '0', '9'));
        return to_mask(_mm256_and_si256(digits, match(bytes + 2, '.')));
    }
};
#else
struct Avx2Classifier : PortableClassifier {
    static bool is_supported() noexcept { return false; }
};
#endif

}  // namespace formats::scan
