#include "formats/pgn/vector_scan.hpp"

#include <catch2/catch.hpp>
#include <memory>
#include <random>
#include <ranges>
#include <tuple>

#include "formats/pgn/movetext_blocks.hpp"
#include "formats/pgn/simd_movetext_scanner.hpp"
#include "formats/pgn/tag_scanner.hpp"

TEST_CASE("vector matching equals scalar matching for every byte in every lane") {
    for (int byte = 0; byte < 256; ++byte) {
        for (std::size_t lane = 0; lane < 16; ++lane) {
            std::string bytes(16, 'a');
            bytes[lane] = static_cast<char>(byte);
            REQUIRE(formats::scan::match16<true, '.'>(bytes.data()) ==
                    formats::scan::match16_scalar<true, '.'>(bytes.data()));
            REQUIRE(formats::scan::match16<false, '{', '}'>(bytes.data()) ==
                    formats::scan::match16_scalar<false, '{', '}'>(bytes.data()));
        }
    }
}

TEST_CASE("the AVX2 and the portable scanner read the same moves") {
    if (!formats::scan::Avx2Classifier::is_supported()) {
        WARN("SKIPPED: the processor lacks AVX2");
        return;
    }
    constexpr auto kFragments =
        std::to_array<std::string_view>({"e4 ", "Nxf3+ ", "O-O\r\n", "exd8=Q ", "7.", "12.", "12... ",
                                         "100. ", "$14 ", "{ [%clk 0:01:00] } ", "{}"});
    constexpr auto kRareFragments =
        std::to_array<std::string_view>({"00. ", "1. ", "( ", "}", "{", "1-0 ", "\xff"});
    const auto portable_scanner = std::make_unique<formats::SimdMovetextScanner>(false);
    const auto avx2_scanner = std::make_unique<formats::SimdMovetextScanner>(true);
    std::mt19937 random(1);
    std::size_t move_count = 0;
    for (int run = 0; run < 200; ++run) {
        std::string text;
        for (std::size_t count = random() % 600; count > 0; --count) {
            text += random() % 200 == 0 ? kRareFragments[random() % kRareFragments.size()]
                                        : kFragments[random() % kFragments.size()];
        }
        const auto scan_text = [&](formats::SimdMovetextScanner& scanner) {
            std::vector<book::UnresolvedMove> moves(1000);
            std::vector<std::uint32_t> offsets(moves.size());
            formats::SimdMovetextScanner::MoveBuffer buffer{moves.data(), offsets.data(), 0, moves.size()};
            scanner.scan_moves(text, 0, buffer);
            moves.resize(buffer.count);
            offsets.resize(buffer.count);
            return std::pair(moves, offsets);
        };
        INFO(text);
        const auto expected = scan_text(*portable_scanner);
        const bool is_equal = scan_text(*avx2_scanner) == expected;
        REQUIRE(is_equal);
        move_count += expected.first.size();
    }
    CHECK(move_count > 1000);
}

TEST_CASE("the tag scanner agrees with parse_tag_pair") {
    constexpr auto kNames =
        std::to_array<std::string_view>({"White", "WHITE", "WhiteElo", "WhiteRatingDiff", "WhiteTimeControl",
                                         "FEN", "X", "", " Site", "A_1", "Date:"});
    constexpr auto kValues =
        std::to_array<std::string_view>({"", "a", "a b]", "a \\\" b", "a [b", "a\nb", "a\" ",
                                         "a value that is longer than the first window"});
    constexpr auto kSeparators = std::to_array<std::string_view>({" \"", "\"", "  \""});
    formats::TagScanner scanner;
    std::size_t scanned_count = 0;
    for (const auto [name, separator, value] : std::views::cartesian_product(kNames, kSeparators, kValues)) {
        const std::string text = "[" + std::string(name) + std::string(separator) + std::string(value) +
                                 "\"]" + std::string(40, '\n');
        INFO(text);
        const formats::TagPair actual = scanner.scan_pair(text);
        if (actual.length == 0) continue;
        ++scanned_count;
        const formats::TagPair expected = formats::parse_tag_pair(text).value_or(formats::TagPair{});
        CHECK(std::tie(actual.tag, actual.raw, actual.length, actual.quoted) ==
              std::tie(expected.tag, expected.raw, expected.length, expected.quoted));
    }
    CHECK(scanned_count == 6 * 4);  // The plain names of up to 15 letters, with the plain values.
}
