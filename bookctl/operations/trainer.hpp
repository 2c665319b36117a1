#pragma once

// Chooses the trainer's questions. docs/training.md describes the rules.

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "engine/move_source.hpp"
#include "repertoire/question_set.hpp"
#include "repertoire/review_log.hpp"
#include "repertoire/schedule.hpp"

namespace bookctl {

struct TrainingOptions {
    book::Game start{};
    book::Color side = book::Color::white;
    book::Settings settings{};
    std::optional<int> max_plies{};  ///< Excludes the questions that are more plies after `start`.
    std::int64_t now = 0;            ///< Unix time.
    std::string revision{};          ///< Identifies the state of the book's moves, for the cache.
    /// Optional. In a practice line, it weights the prepared replies, and plays on where there is none.
    const MoveSource* opponent = nullptr;
};

enum class LineKind : std::uint8_t {
    review,    ///< Continues only with due questions.
    learn,     ///< Also continues with unseen ones.
    practice,  ///< Runs from the start to the end of a book line.
};

struct WeakLine {
    book::Game line;
    Schedule schedule;
};

struct TrainingSummary {
    std::size_t question_count = 0;
    std::size_t due_count = 0;
    std::size_t unseen_count = 0;
    bool is_truncated = false;                    ///< See `QuestionSet`.
    std::optional<std::int64_t> next_due_time{};  ///< The earliest among the questions that are not due.
    std::vector<WeakLine> weak_lines{};           ///< Questions with a mistake, by ascending interval.
};

struct TrainingStep {
    LineKind kind = LineKind::practice;
    book::Game line{};
    std::optional<QuestionState> question{};  ///< Of the position of `line`; unset after the last question.
    std::size_t review_index = 0;             ///< The number of reviews that the position has.
    /// There is no question, but the game against `TrainingOptions::opponent` continues with any move.
    bool is_free_play = false;
    TrainingSummary summary{};
};

/// Holds the review log of one book, and caches its question sets. It is thread-safe.
class Trainer {
public:
    /// See `ReviewLog` for `writable_path`.
    explicit Trainer(std::optional<std::filesystem::path> writable_path)
        : review_log_(std::move(writable_path)) {}

    [[nodiscard]] ReviewLog& review_log() noexcept { return review_log_; }

    /// Returns the side of the only repertoire at the start, or the only side that has a question. Otherwise
    /// returns the side of the only repertoire in the first position of the line, or else `options.side`.
    static book::Color detect_side(book::LayeredBook& layered_book, const TrainingOptions& options);

    /// Begins a line at the most urgent question other than the position `skipped_key`. If there is none,
    /// begins a practice line.
    TrainingStep start_line(book::LayeredBook& layered_book, const TrainingOptions& options,
                            std::optional<book::Key> skipped_key = {});
    /// If the opponent is to move in `line`, appends a prepared reply that `kind` allows and that repeats no
    /// position. Returns the question there, if any.
    TrainingStep continue_line(book::LayeredBook& layered_book, const TrainingOptions& options, LineKind kind,
                               const book::Game& line);

    /// Traverses the book only if it has a review.
    std::size_t count_due_questions(book::LayeredBook& layered_book, const TrainingOptions& options);

private:
    std::shared_ptr<const QuestionSet> get_question_set(book::LayeredBook& layered_book,
                                                        const TrainingOptions& options);

    ReviewLog review_log_;
    std::mutex cache_mutex_;
    std::deque<std::pair<std::string, std::shared_ptr<const QuestionSet>>> cache_;  ///< Newest first.
};

}  // namespace bookctl
