#include "analysis/suite.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("a suite exhausts the distinct positions at its depth") {
    test::MemoryBook memory;
    memory.rate_line("e4 e6 d4").rate_line("d4 e6 e4").rate_line("e4 c5 Nf3").rate_line("c4 e5");
    book::SuiteRequest request{.plies = 3};
    const auto sample_keys = [&] {
        std::multiset<book::Key> keys;
        for (const book::Game& line : sample_suite(memory, {}, book::ResolvedSettings(), request).lines)
            keys.insert(line.position().key());
        return keys;
    };
    CHECK(sample_keys() == std::multiset{test::get_key_after("e4 e6 d4"), test::get_key_after("e4 c5 Nf3")});
    request.accept = [](const book::Game& line) { return line.to_san().ends_with("Nf3"); };
    CHECK(sample_keys() == std::multiset{test::get_key_after("e4 c5 Nf3")});
}

TEST_CASE("a suite search stops after too many positions without a line, and reports it") {
    test::MemoryBook memory;
    memory.rate_line("e4 e5 Nf3").rate_line("d4 d5 c4").rate_line("c4 c5 Nc3");
    const auto sample = [&](std::size_t plies, std::uint64_t max_position_count) {
        return sample_suite(memory, {}, book::ResolvedSettings(),
                            {.plies = plies, .max_search_position_count = max_position_count});
    };
    CHECK(sample(4, 5).is_search_truncated);
    CHECK_FALSE(sample(4, 10).is_search_truncated);
    // Each new line restarts the count.
    CHECK(sample(3, 1).lines.size() == 3);
    CHECK_FALSE(sample(3, 1).is_search_truncated);
}

TEST_CASE("a suite samples lines by their probabilities") {
    test::MemoryBook memory;
    memory.rate_move("e4", 6).rate_move("d4", 3);
    int e4_count = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        const auto lines =
            sample_suite(memory, {}, book::ResolvedSettings(), {.count = 1, .plies = 1, .seed = seed}).lines;
        REQUIRE(lines.size() == 1);
        e4_count += lines[0].to_san() == "1.e4" ? 1 : 0;
    }
    CHECK(e4_count == Approx(320).margin(32));  // Four standard deviations at a probability of 0.8.
}

TEST_CASE("a stored evaluation is converted to White's point of view") {
    test::MemoryBook memory;
    memory.evaluate("", 20, "e4").evaluate("e4", 30, "e5");
    CHECK(find_white_evaluation(memory, book::Position()) == 20);
    CHECK(find_white_evaluation(memory, test::parse_line("e4").position()) == 30);
    CHECK_FALSE(find_white_evaluation(memory, test::parse_line("d4").position()));
}
