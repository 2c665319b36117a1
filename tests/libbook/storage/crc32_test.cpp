#include "base/crc32.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <string>

TEST_CASE("the CRC-32 of every length equals the bitwise definition") {
    CHECK(book::compute_crc32("123456789") == 0xCBF43926);
    std::mt19937 random(1);
    std::string bytes;
    std::uint32_t remainder = ~0U;
    while (bytes.size() < 1100) {
        bytes += static_cast<char>(random());
        remainder ^= static_cast<unsigned char>(bytes.back());
        for (int i = 0; i < 8; ++i) remainder = remainder >> 1 ^ (remainder % 2 == 1 ? 0xEDB88320 : 0);
        const std::size_t split = random() % bytes.size();
        REQUIRE(book::compute_crc32(bytes) == ~remainder);
        REQUIRE(book::compute_crc32(bytes.substr(split), book::compute_crc32(bytes.substr(0, split))) ==
                ~remainder);
    }
}
