#include "base/crc32.hpp"

#include <zlib.h>

#include <array>
#include <cstring>

#if defined(__x86_64__) && defined(__GNUC__)
#define BOOK_HAS_CLMUL_CRC32
#include <wmmintrin.h>
#endif

namespace book {
namespace {

#ifdef BOOK_HAS_CLMUL_CRC32
// zlib does not use carry-less multiplication, which is several times faster, and an engine should need no
// other library. The method is that of Gopal et al., "Fast CRC Computation for Generic Polynomials Using
// PCLMULQDQ Instruction". The constants are bit-reflected powers of x modulo the polynomial.

constexpr std::size_t kCrcLaneBytes = 16;

__m128i load_crc_lane(const char* bytes) noexcept {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

/// Returns `next` plus `lane` multiplied by the power of x that `factors` represents.
[[gnu::target("pclmul")]] inline __m128i fold_crc_lane(__m128i lane, __m128i factors, __m128i next) noexcept {
    return _mm_xor_si128(_mm_xor_si128(next, _mm_clmulepi64_si128(lane, factors, 0x00)),
                         _mm_clmulepi64_si128(lane, factors, 0x11));
}

/// Precondition: `bytes` has at least five lanes.
[[gnu::target("pclmul")]] std::uint32_t compute_crc32_with_clmul(std::string_view bytes,
                                                                 std::uint32_t previous) noexcept {
    const __m128i by_four_lanes = _mm_set_epi64x(0x1c6e41596, 0x154442bd4);
    const __m128i by_one_lane = _mm_set_epi64x(0x0ccaa009e, 0x1751997d0);
    // Leading zeros do not change the remainder, so they pad the input to whole lanes.
    std::array<char, 3 * kCrcLaneBytes> head{};
    const std::size_t padding = kCrcLaneBytes - bytes.size() % kCrcLaneBytes;
    std::memcpy(&head[padding], bytes.data(), 2 * kCrcLaneBytes);
    std::uint32_t first_word = 0;
    std::memcpy(&first_word, bytes.data(), sizeof first_word);
    first_word ^= ~previous;
    std::memcpy(&head[padding], &first_word, sizeof first_word);
    const char* next = bytes.data() + 2 * kCrcLaneBytes - padding;
    const char* const end = bytes.data() + bytes.size();

    __m128i lane0 =
        fold_crc_lane(load_crc_lane(head.data()), by_one_lane, load_crc_lane(&head[kCrcLaneBytes]));
    __m128i lane1 = load_crc_lane(next);
    __m128i lane2 = load_crc_lane(next + 16);
    __m128i lane3 = load_crc_lane(next + 32);
    for (next += 48; end - next >= 64; next += 64) {
        lane0 = fold_crc_lane(lane0, by_four_lanes, load_crc_lane(next));
        lane1 = fold_crc_lane(lane1, by_four_lanes, load_crc_lane(next + 16));
        lane2 = fold_crc_lane(lane2, by_four_lanes, load_crc_lane(next + 32));
        lane3 = fold_crc_lane(lane3, by_four_lanes, load_crc_lane(next + 48));
    }
    __m128i sum = fold_crc_lane(lane0, by_one_lane, lane1);
    sum = fold_crc_lane(fold_crc_lane(sum, by_one_lane, lane2), by_one_lane, lane3);
    for (; next != end; next += kCrcLaneBytes) sum = fold_crc_lane(sum, by_one_lane, load_crc_lane(next));

    // From 128 bits to 96 and 64, and by Barrett reduction to 32.
    const __m128i low_word = _mm_cvtsi32_si128(-1);
    const __m128i polynomial_and_inverse = _mm_set_epi64x(0x1f7011641, 0x1db710641);
    sum = _mm_xor_si128(_mm_srli_si128(sum, 8), _mm_clmulepi64_si128(sum, by_one_lane, 0x10));
    sum = _mm_xor_si128(_mm_srli_si128(sum, 4), _mm_clmulepi64_si128(_mm_and_si128(sum, low_word),
                                                                     _mm_cvtsi64_si128(0x163cd6124), 0x00));
    const __m128i quotient = _mm_clmulepi64_si128(_mm_and_si128(sum, low_word), polynomial_and_inverse, 0x10);
    sum = _mm_xor_si128(
        sum, _mm_clmulepi64_si128(_mm_and_si128(quotient, low_word), polynomial_and_inverse, 0x00));
    return ~static_cast<std::uint32_t>(_mm_cvtsi128_si32(_mm_srli_si128(sum, 4)));
}
#endif

}  // namespace

std::uint32_t compute_crc32(std::string_view bytes, std::uint32_t previous) noexcept {
#ifdef BOOK_HAS_CLMUL_CRC32
    if (bytes.size() >= 5 * kCrcLaneBytes && __builtin_cpu_supports("pclmul"))
        return compute_crc32_with_clmul(bytes, previous);
#endif
    if (bytes.empty()) return previous;  // For a null pointer, zlib returns 0.
    return static_cast<std::uint32_t>(
        crc32_z(previous, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace book
