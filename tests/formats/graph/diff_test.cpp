#include "formats/graph/diff.hpp"

#include <catch2/catch.hpp>

#include <ranges>

#include "graph_fixtures.hpp"

TEST_CASE("at any memory limit, differences are listed with their lines, and unreachable ones last") {
    test::MemoryBook first;
    test::MemoryBook second;
    first.add_games("e4 e5 Nf3", 20).add_games("d4 d5 c4", 1).rate_move("a4 a5 h4 h5");
    second.add_games("e4 e5 Bc4", 20).add_games("d4 d5 Bf4", 1);
    std::string actual;
    const auto add_line = [&](const formats::MoveDifference& /*difference*/,
                              const std::optional<book::Game>& line) {
        actual += (line ? line->to_uci() : "key") + ",";
    };
    const auto limit_bytes = GENERATE(std::size_t{1}, formats::kDefaultMemoryBytes);
    const formats::DifferenceCounts counts =
        formats::compare_books(first, second, {.memory = {.bytes = limit_bytes}, .on_difference = add_line});
    CHECK(counts.only_first_count == 3);
    CHECK(counts.only_second_count == 2);
    CHECK(actual == "e2e4 e7e5,e2e4 e7e5,d2d4 d7d5,d2d4 d7d5,key,");
}

TEST_CASE("a diff equals a naive comparison, and a limited list is a prefix of the full one") {
    test::check_property(40, [] {
        using RatingPair = std::array<std::optional<book::Rating>, 2>;
        const std::array models{test::ModelBook::generate(), test::ModelBook::generate()};
        std::map<std::pair<book::Key, book::Move>, RatingPair> expected;
        for (std::size_t i = 0; i < models.size(); ++i) {
            for (const auto& [key, choices] : models[i].moves_by_key) {
                for (const book::Choice& choice : choices) expected[{key, choice.move}][i] = choice.base;
            }
        }
        std::erase_if(expected, [](const auto& item) { return item.second[0] == item.second[1]; });

        test::MemoryBook first = models[0].to_book();
        test::MemoryBook second = models[1].to_book();
        const auto list_differences = [&](std::size_t max_count) {
            std::vector<formats::MoveDifference> listed;
            const formats::DifferenceCounts counts =
                formats::compare_books(first, second,
                                       {.max_listed_count = max_count,
                                        .memory = test::generate_memory_limit(),
                                        .on_difference = [&](const auto& difference, const auto& /*line*/) {
                                            listed.push_back(difference);
                                        }});
            RC_ASSERT(counts.total() == expected.size());
            return listed;
        };
        const std::vector<formats::MoveDifference> all = list_differences(SIZE_MAX);
        const auto get_id = [](const formats::MoveDifference& difference) {
            return std::pair(difference.key, difference.move);
        };
        decltype(expected) actual;
        for (const formats::MoveDifference& difference : all)
            actual[get_id(difference)] = {difference.first, difference.second};
        const bool equals_model = actual == expected;
        RC_ASSERT(equals_model);

        const bool is_prefix =
            std::ranges::equal(list_differences(3), all | std::views::take(3), {}, get_id, get_id);
        RC_ASSERT(is_prefix);
    });
}
