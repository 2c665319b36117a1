#include "operations/check_answer.hpp"

#include "book/error.hpp"
#include "repertoire/prepared_moves.hpp"
#include "repertoire/schedule.hpp"

namespace bookctl {
namespace {

AnswerOutcome classify_answer(std::span<const book::BookMove> book_moves,
                              std::optional<book::Move> move) noexcept {
    if (!move) return AnswerOutcome::revealed;
    const book::BookMove* stored = find_move(book_moves, *move);
    if (stored == nullptr) return AnswerOutcome::missing;
    if (stored->chance > 0) return AnswerOutcome::correct;
    return stored->base.banned() ? AnswerOutcome::banned : AnswerOutcome::not_qualifying;
}

}  // namespace

CheckAnswerResult check_answer(book::LayeredBook& layered_book, const ReviewLog& review_log,
                               const CheckAnswerOptions& options) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    const book::Position& position = options.line.position();
    const book::ResolvedSettings selection = layered_book.resolve_settings(options.settings);
    CheckAnswerResult result{
        .outcome = classify_answer(layered_book.get_moves(position, selection), options.move),
        .answers = list_moves(get_answers(layered_book, position, selection))};
    if (result.answers.empty())
        throw book::Error(book::ErrorCode::invalid_argument,
                          "the book has no qualifying move in this position");

    std::vector<book::Review> reviews = review_log.get_reviews(layered_book.top(), position.key());
    const bool is_correct = result.outcome == AnswerOutcome::correct;
    const bool is_early =
        compute_schedule(reviews, result.answers).get_state(options.now) == QuestionState::scheduled;
    if (reviews.size() == options.review_index && !(is_correct && is_early)) {
        const book::Review review{options.now,
                                  is_correct ? options.move.value_or(book::Move()) : result.answers.front(),
                                  is_correct};
        merge_reviews(reviews, {&review, 1});
        result.review = review;
    }
    result.due_time = compute_schedule(reviews, result.answers).due_time;
    return result;
}

}  // namespace bookctl
