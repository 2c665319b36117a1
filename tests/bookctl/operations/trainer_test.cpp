#include "operations/trainer.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "libbook/graph/memory_book.hpp"
#include "operations/check_answer.hpp"
#include "operations/open_book.hpp"
#include "repertoire/fsrs.hpp"
#include "support/sandbox.hpp"

namespace {

using bookctl::kSecondsPerDay;
using bookctl::LineKind;
using bookctl::QuestionState;

struct TrainerFixture {
    test::MemoryBook memory;
    bookctl::Trainer trainer{std::nullopt};
    bookctl::TrainingOptions options{.now = 1'800'000'000};

    bookctl::TrainingStep start_line() { return trainer.start_line(memory, options); }

    bookctl::TrainingStep continue_line(LineKind kind, const std::string& moves) {
        return trainer.continue_line(memory, options, kind, test::parse_line(moves));
    }

    /// Plays `move` in the position of `step`. Returns whether the answer counted.
    bool submit_answer(const bookctl::TrainingStep& step, book::Move move) {
        const bookctl::CheckAnswerResult result = bookctl::check_answer(
            memory, trainer.review_log(),
            {.line = step.line, .move = move, .review_index = step.review_index, .now = options.now});
        if (result.review) trainer.review_log().add_review(step.line.position().key(), *result.review);
        return result.review.has_value();
    }

    bool submit_answer(const std::string& moves, const std::string& san) {
        const bookctl::TrainingStep step = continue_line(LineKind::practice, moves);
        return submit_answer(step, parse_move(step.line.position(), san));
    }
};

}  // namespace

// The expected values are those of the FSRS-7 model in py-fsrs (commit 6ee0a06), which follows fsrs-rs 7.0.0.
TEST_CASE("the memory model gives the values of the reference implementation of FSRS-7") {
    struct Row {
        double elapsed_days;
        bool is_correct;
        bookctl::MemoryState state;
        double interval;
    };
    const auto rows = GENERATE(
        std::vector<Row>{{0, true, {3.9221, 3.13768, 3.53072398}, 4.77772181},
                         {5, true, {11.0599436, 176.212558, 3.49771674}, 26.5359006},
                         {30, true, {32.1758584, 616.045262, 3.46503958}, 97.8955999},
                         {100, false, {5.47005487, 1.27767337, 8.71879609}, 0.742266025},
                         {0.05, true, {7.42018267, 20.0551504, 8.63390814}, 2.34187534},
                         {1, true, {10.5619257, 70.9444565, 8.54986906}, 4.94243618}},
        std::vector<Row>{{0, false, {0.1104, 0.08832, 6.1686}, 3.82756475e-05},
                         // The reference has an interval of 0.15 seconds here, and our minimum is one.
                         {1.0 / 1440, false, {0.0544343569, 0.00870386102, 8.84260697}, 1.0 / 86'400},
                         {1.0 / 1440, true, {0.197205986, 4.18235015, 8.7564809}, 0.00201977534},
                         {1.0 / 144, true, {0.370428531, 12.4900565, 8.6712161}, 0.0101956179},
                         {1, true, {1.1568776, 60.8660313, 8.58680394}, 0.149799373},
                         {400, true, {5.72066643, 239.581809, 8.5032359}, 2.53443763}});
    std::optional<bookctl::MemoryState> previous;
    for (const Row& row : rows) {
        const bookctl::MemoryState state = previous
                                               ? update_memory(*previous, row.elapsed_days, row.is_correct)
                                               : bookctl::get_initial_memory(row.is_correct);
        CHECK_THAT(state.slow_stability, Catch::WithinRel(row.state.slow_stability, 1e-6));
        CHECK_THAT(state.fast_stability, Catch::WithinRel(row.state.fast_stability, 1e-6));
        CHECK_THAT(state.difficulty, Catch::WithinRel(row.state.difficulty, 1e-6));
        CHECK_THAT(compute_interval(state, 0.9), Catch::WithinRel(row.interval, 1e-6));
        previous = state;
    }
}

TEST_CASE("after any history, a correct answer gives a longer interval than a mistake") {
    const book::Move move = test::get_last_move("e4");
    std::mt19937_64 rng(1);
    for (int history = 0; history < 50; ++history) {
        std::vector<book::Review> reviews;
        for (std::int64_t time = 0; reviews.size() < 30;
             time += 1 + static_cast<std::int64_t>(rng() >> (34 + rng() % 30))) {
            reviews.push_back({time, move, false});
            const std::int64_t after_mistake = bookctl::compute_schedule(reviews, {&move, 1}).interval;
            reviews.back().is_correct = true;
            const std::int64_t after_success = bookctl::compute_schedule(reviews, {&move, 1}).interval;
            REQUIRE((after_mistake >= 60 && after_mistake < after_success &&
                     after_success <= 36'500 * kSecondsPerDay));
            reviews.back().is_correct = rng() % 3 != 0;
        }
    }
}

TEST_CASE_METHOD(TrainerFixture, "due questions precede unseen ones, and a review line skips the others") {
    memory.rate_line("e4 c5 Nf3 d6 d4 cxd4 Nxd4");
    CHECK(submit_answer("", "e4"));
    CHECK(submit_answer("e4 c5", "a3"));
    CHECK_FALSE(submit_answer("", "e4"));  // It is not due.
    CHECK(start_line().line.to_san() == "1.e4 c5 2.Nf3 d6");
    CHECK(start_line().summary.next_due_time == options.now + 60);

    options.now += 60;
    const bookctl::TrainingStep step = start_line();
    CHECK((step.kind == LineKind::review && step.question == QuestionState::due));
    CHECK(step.line.to_san() == "1.e4 c5");
    CHECK(
        (step.summary.question_count == 4 && step.summary.due_count == 1 && step.summary.unseen_count == 2));
    REQUIRE(step.summary.weak_lines.size() == 1);
    CHECK(step.summary.weak_lines[0].line.to_san() == "1.e4 c5");
    CHECK(submit_answer("e4 c5", "Nf3"));
    CHECK_FALSE(continue_line(LineKind::review, "e4 c5 Nf3").question);
    CHECK(continue_line(LineKind::learn, "e4 c5 Nf3").question == QuestionState::unseen);

    options.now += 4 * kSecondsPerDay;
    CHECK(trainer.count_due_questions(memory, options) == 1);
    options.now += kSecondsPerDay;  // The first interval of a correct answer is 4.78 days.
    CHECK(trainer.count_due_questions(memory, options) == 2);
}

TEST_CASE_METHOD(TrainerFixture, "a position is unseen again while it has another answer") {
    memory.rate_move("e4");
    submit_answer("", "e4");
    memory.rate_move("e4", 0).rate_move("d4");
    CHECK(start_line().question == QuestionState::unseen);
    memory.rate_move("e4");
    options.revision = "2";
    CHECK(start_line().question == QuestionState::scheduled);
}

TEST_CASE_METHOD(TrainerFixture,
                 "every question is asked once, also behind an alternative, a cycle or a missing reply") {
    memory.rate_line("e4 c5 Nf3").rate_line("Nf3 Nf6 Ng1 Ng8").rate_move("e4 e6 d4");
    memory.rate_move("e4 f5", 0).rate_move("e4 f5 exf5").rate_move("a4 a5 b4");
    std::multiset<std::string> lines;
    for (bookctl::TrainingStep step = start_line(); step.kind != LineKind::practice && lines.size() < 10;) {
        lines.insert(step.line.to_san());
        const book::Move move = memory.get_moves(step.line.position(), book::ResolvedSettings()).front().move;
        CHECK(submit_answer(step, move));
        step.line.play(move);
        step = trainer.continue_line(memory, options, step.kind, step.line);
        if (!step.question) step = start_line();
    }
    CHECK(lines == std::multiset<std::string>{"", "1.e4 c5", "1.e4 e6", "1.e4 f5", "1.Nf3 Nf6"});
}

TEST_CASE_METHOD(TrainerFixture, "a practice reply follows a connecting move and never repeats a position") {
    memory.rate_move("e4 c5 Nf3").rate_line("Nf3 Nf6 Ng1 Ng8");
    CHECK(continue_line(LineKind::practice, "e4").line.to_san() == "1.e4 c5");
    CHECK_FALSE(continue_line(LineKind::practice, "a4").question);
    CHECK_FALSE(continue_line(LineKind::practice, "Nf3 Nf6 Ng1").question);
    memory.rate_move("Nf3 Nf6 Ng1 d5 d4", 3);
    for (int i = 0; i < 10; ++i)
        CHECK(continue_line(LineKind::practice, "Nf3 Nf6 Ng1").line.moves().back() ==
              test::get_last_move("e4 d5"));
}

TEST_CASE_METHOD(TrainerFixture, "the depth limit applies to the counts and to every kind of line") {
    memory.rate_line("e4 c5 Nf3 d6 d4");
    options.max_plies = 3;
    CHECK(start_line().summary.question_count == 2);
    for (const LineKind kind : {LineKind::learn, LineKind::practice}) {
        CHECK(continue_line(kind, "e4").question);
        CHECK_FALSE(continue_line(kind, "e4 c5 Nf3").question);
    }
}

TEST_CASE("a review that finds the book locked is written with the next one") {
    const test::Sandbox sandbox;
    book::Store::create_if_absent(sandbox / "a.book");
    book::Store store = bookctl::open_book(sandbox / "a.book", book::Store::Access::write);
    bookctl::ReviewLog review_log(sandbox / "a.book");
    const book::Review review{1, test::get_last_move("e4"), true};
    {
        const book::Transaction lock(store, book::Transaction::Kind::unlogged);
        review_log.add_review(1, review);
    }
    CHECK_FALSE(review_log.get_unsaved_reason().empty());
    CHECK(review_log.get_reviews(store, 1) == std::vector{review});
    CHECK(store.is_empty(book::Table::reviews));
    review_log.add_review(2, review);
    CHECK(review_log.get_unsaved_reason().empty());
    CHECK(store.get_keys(book::Table::reviews) == std::vector<book::Key>{1, 2});
}
