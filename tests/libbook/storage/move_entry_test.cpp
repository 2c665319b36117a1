#include "storage/move_entry.hpp"

#include "storage/record_batch.hpp"
#include "support/books.hpp"
#include "support/property.hpp"

TEST_CASE("a rating is 0 to 7.5 in hundredths, or a ban") {
    CHECK(book::Rating::parse("6.25").hundredths() == 625);
    CHECK(book::Rating::parse("6,5").hundredths() == 650);
    CHECK(book::Rating::parse("0.29").hundredths() == 29);
    CHECK(book::Rating::parse("ban").banned());
    for (const char* invalid_text : {"9", "7.51", "-1", "", "nan", "inf", "7x", "seven"}) {
        INFO(invalid_text);
        CHECK(test::get_error_code([&] { book::Rating::parse(invalid_text); }) ==
              book::ErrorCode::invalid_argument);
    }
}

TEST_CASE("a rating from games is at most the game count, and below 3 if all games are losses") {
    test::check_property(500, [] {
        std::vector<book::MoveEntry> entries(1 + test::generate_index(4));
        for (book::MoveEntry& entry : entries) {
            entry.counts.add(static_cast<book::Outcome>(test::generate_index(4)),
                             1 + test::generate_index(1U << test::generate_index(20)));
            entry.counts.add(static_cast<book::Outcome>(test::generate_index(4)), test::generate_index(3));
        }
        rate_by_counts(entries);
        for (const book::MoveEntry& entry : entries) {
            RC_ASSERT(entry.source() == book::Source::games);
            RC_ASSERT(entry.base().points() <= static_cast<double>(entry.counts.games()));
            if (entry.counts.losses() == entry.counts.games()) RC_ASSERT(entry.base().points() < 3.0);
        }
    });
}

TEST_CASE("the base is the rating of the highest-priority source") {
    book::RatingsBySource ratings;
    int rating = 7;
    for (const book::Source source :
         {book::Source::hand, book::Source::engine, book::Source::notes, book::Source::book,
          book::Source::games, book::Source::notes_placeholder})
        ratings.set(source, book::points(rating--));
    for (rating = 7; !ratings.empty(); ratings.erase(ratings.source()))
        CHECK(ratings.base() == book::points(rating--));
    CHECK(rating == 1);
}

TEST_CASE("the single-game fast path equals the general encoding") {
    const book::Move move = book::Move::from_code(796);
    book::MoveEntryEncoding::SingleEntryCache<int> cache;
    for (const int outcome_index : {0, 1, 2, 3, 2, 0}) {
        const auto outcome = static_cast<book::Outcome>(outcome_index);
        std::vector<book::MoveEntry> expected{{move, {}, {}}};
        expected[0].counts.add(outcome);
        rate_by_counts(expected);
        const book::MoveEntryEncoding::SingleGameEntry entry(move, outcome);
        CHECK(entry.view().to_vector() == expected);
        CHECK(book::MoveEntryEncoding::get_only_move(entry.view()) == move);
        CHECK(cache.get_or_compute(entry.view(), [&] { return outcome_index; }) == outcome_index);
        CHECK(cache.get_or_compute(entry.view(), [] { return -1; }) == outcome_index);
    }
}

TEST_CASE("views and arenas preserve entries, and the fast paths agree with decoding") {
    test::check_property(200, [] {
        std::vector<book::MoveEntry> entries(test::generate_index(4));
        std::uint16_t move_code = 0;
        for (book::MoveEntry& entry : entries) {
            entry.move = book::Move::from_code(++move_code);
            for (std::size_t count = 1 + test::generate_index(3); count > 0; --count)
                entry.ratings.set(static_cast<book::Source>(test::generate_index(book::kSourceCount)),
                                  book::points(3));
            entry.counts.add(book::Outcome::draw, test::generate_index(1U << test::generate_index(20)));
        }
        book::RecordBatch<book::Table::moves> batch;
        batch.add(1, entries);
        book::BatchCursor cursor(batch);
        RC_ASSERT(cursor.next());
        const std::string bytes(cursor.records().to_opaque_bytes());
        const std::string repeated_bytes = bytes + bytes;
        const auto copy = book::MoveEntryView::from_opaque_bytes(bytes);
        const auto repeated = book::MoveEntryView::from_opaque_bytes(repeated_bytes);

        RC_ASSERT(std::ranges::equal(copy, entries));
        RC_ASSERT(book::MoveEntryEncoding::count_entries(copy) == entries.size());
        RC_ASSERT(book::MoveEntryEncoding::count_entries(repeated) == 2 * entries.size());
        if (const book::Move only_move = book::MoveEntryEncoding::get_only_move(copy))
            RC_ASSERT(entries.size() == 1U && only_move == entries[0].move);
    });
}
