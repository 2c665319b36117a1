#include "graph/best_first_queue.hpp"

#include <catch2/catch.hpp>

TEST_CASE("the best-first queue pops by priority, then in insertion order, once per position") {
    book::BestFirstQueue<char> queue;
    queue.push(30, 0.25, 'a');
    queue.push(20, 0.5, 'b');
    queue.push(10, 0.5, 'c');
    queue.push(40, 0.5, 'd');
    queue.push(10, 0.4, 'e');
    std::string returned;
    std::string removed;
    const auto on_remove = [&](const auto& entry, std::uint32_t index) {
        removed += entry.item + std::to_string(index);
    };
    while (const auto entry = queue.pop(on_remove)) returned += entry->item;
    CHECK(returned == "bcda");
    CHECK(removed == "b0c1d2e1a3");
    queue.push(20, 1, 'f');
    CHECK_FALSE(queue.pop());
}
