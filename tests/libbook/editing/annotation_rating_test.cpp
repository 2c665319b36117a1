#include "editing/annotation_rating.hpp"

#include <catch2/catch.hpp>

#include "libbook/graph/memory_book.hpp"

namespace {

using book::RepertoireRole;

/// Annotates 1.e4 in a position that has `stored_move` with `stored_rating` from `source`. Returns the new
/// base of 1.e4.
book::Rating annotate_e4(book::MergedAnnotation annotation, RepertoireRole role,
                         const std::string& stored_move, int stored_rating,
                         book::Source source = book::Source::games) {
    std::vector<book::MoveEntry> entries;
    find_or_insert_move(entries, test::get_last_move(stored_move))
        .ratings.set(source, book::points(stored_rating));
    annotation.move = test::get_last_move("e4");
    apply_annotation_ratings(entries, {&annotation, 1}, role);
    return find_move(entries, annotation.move)->base();
}

}  // namespace

TEST_CASE("an unannotated move is rated only if the position has no main line or is the repertoire side's") {
    const book::MergedAnnotation first{.first_choice = true, .is_placeholder_only = false};
    const book::MergedAnnotation second{.is_placeholder_only = false};
    CHECK(annotate_e4(first, RepertoireRole::any_side, "d4", 2) == book::points(7));
    CHECK(annotate_e4(second, RepertoireRole::any_side, "d4", 2) == book::points(5));
    CHECK(annotate_e4(first, RepertoireRole::any_side, "d4", 3) == book::points(2));
    CHECK(annotate_e4(first, RepertoireRole::any_side, "e4", 4) == book::points(4));
    CHECK(annotate_e4(first, RepertoireRole::repertoire_side, "d4", 7) == book::points(7));
    CHECK(annotate_e4(first, RepertoireRole::opponent, "d4", 2) == book::points(0));
    CHECK(annotate_e4({}, RepertoireRole::repertoire_side, "d4", 2) == book::points(0));
}

TEST_CASE("only a NAG replaces the rating of a NAG") {
    book::MergedAnnotation annotation{.first_choice = true, .is_placeholder_only = false};
    CHECK(annotate_e4(annotation, RepertoireRole::repertoire_side, "e4", 1, book::Source::notes) ==
          book::points(1));
    annotation.annotated_rating = book::points(3);
    CHECK(annotate_e4(annotation, RepertoireRole::any_side, "e4", 1, book::Source::notes) == book::points(3));
}

TEST_CASE("a variation's final evaluation does not lower a playable move") {
    const book::MergedAnnotation annotation{.ending_rating = book::points(1), .is_placeholder_only = false};
    CHECK(annotate_e4(annotation, RepertoireRole::any_side, "e4", 2) == book::points(1));
    CHECK(annotate_e4(annotation, RepertoireRole::any_side, "e4", 3) == book::points(3));
}
