#include "editing/manual_edit.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

TEST_CASE("a manual rating adds its line as placeholders, and clearing it restores the next source") {
    test::MemoryBook memory;
    memory.rate_move("e4 c5 Nf3", 4);
    const auto apply_edit = [&](const book::ManualEdit& edit) {
        return apply_manual_edits(memory.top(), test::parse_line("e4 c5"), {&edit, 1}, "set").at(0);
    };
    const book::Move nf3 = test::get_last_move("Nf3");
    const book::BaseRatingChange change = apply_edit({.move = nf3, .rating = book::points(7)});
    CHECK(change.before == book::points(4));
    CHECK(change.after == book::points(7));
    CHECK(memory.format_ratings("e4") == "c5=0");
    CHECK(apply_edit({.move = nf3, .clears_rating = true}).after == book::points(4));

    const book::Move c3 = test::get_last_move("c3");
    CHECK_FALSE(apply_edit({.move = c3, .rating = book::points(5)}).before);
    CHECK_FALSE(apply_edit({.move = c3, .clears_rating = true}).after);
}

TEST_CASE("an empty manual comment also removes the comment from annotations") {
    const book::Key key = book::Position().key();
    const book::Move e4 = test::get_last_move("e4");
    test::MemoryBook memory;
    memory.rate_move("e4").edit(
        [&](book::Editor& editor) { editor.set_comment(key, e4, book::Source::notes, "Old"); });
    for (const std::string comment : {"New", ""}) {
        apply_manual_edits(memory.top(), {}, std::array{book::ManualEdit{.move = e4, .comment = comment}},
                           "set");
        CHECK(memory.get_comment(key, e4) == comment);
    }
}

TEST_CASE("an illegal move rolls back all manual edits") {
    test::MemoryBook memory;
    const std::array edits{book::ManualEdit{test::get_last_move("e4"), book::points(7)},
                           book::ManualEdit{test::get_last_move("e4 e5"), book::points(7)}};
    CHECK_THROWS_AS(apply_manual_edits(memory.top(), {}, edits, "set"), book::Error);
    CHECK(memory.format_ratings("").empty());
}
