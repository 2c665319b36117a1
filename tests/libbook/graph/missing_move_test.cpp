#include "graph/missing_move.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("a missing move is connecting only if it leads to a book position") {
    const std::array stored_moves{book::Choice{.move = test::get_last_move("e4")}};
    const auto classify = [&](const std::string& san) {
        return classify_move(book::Position(), test::get_last_move(san), stored_moves,
                             [](book::Key key) { return key == test::get_key_after("d4"); });
    };
    CHECK(classify("e4") == book::MoveCoverage::stored);
    CHECK(classify("d4") == book::MoveCoverage::connecting);
    CHECK(classify("c4") == book::MoveCoverage::out_of_book);
}
