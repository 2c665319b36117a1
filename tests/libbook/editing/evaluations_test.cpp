#include "editing/evaluations.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("an evaluation replaces the stored one of the same move unless the predicate keeps it") {
    const book::Key key = book::Position().key();
    const book::Move e4 = test::get_last_move("e4");
    test::MemoryBook memory;
    const auto store = [&](book::Move move, int centipawns,
                           const book::KeepEvaluationPredicate& keep_stored = {}) {
        const std::array evaluations{std::pair(key, book::Evaluation{move, centipawns, 1, "test", {}})};
        std::size_t count = 0;
        memory.write([&](book::Transaction& transaction) {
            count = store_evaluations(transaction, evaluations, keep_stored);
        });
        return count;
    };
    const auto is_higher = [](const book::Evaluation& stored, const book::Evaluation& offered) {
        return stored.centipawns > offered.centipawns;
    };
    CHECK(store(e4, -20, is_higher) == 1);
    CHECK(store(e4, -30, is_higher) == 0);
    CHECK(memory.find_evaluation(key, e4).value().centipawns == -20);
    CHECK(store({}, 15) == 1);
    CHECK(store(e4, -40) == 1);
    CHECK(memory.find_evaluation(key, e4).value().centipawns == -40);
    CHECK(memory.find_evaluation(key, {}).value().centipawns == 15);
}
