#pragma once

#include <optional>

#include "book/chess/game.hpp"
#include "repertoire/review_log.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

struct CheckAnswerOptions {
    book::Game line{};
    std::optional<book::Move>
        move{};  ///< Unset if the user asks for the solution, which counts as a mistake.
    /// `TrainingStep::review_index` of the question. A later answer with the same index is not counted.
    std::size_t review_index = 0;
    book::Settings settings{};
    std::int64_t now = 0;  ///< Unix time.
};

enum class AnswerOutcome : std::uint8_t { correct, revealed, missing, banned, not_qualifying };

struct CheckAnswerResult {
    AnswerOutcome outcome = AnswerOutcome::correct;
    std::vector<book::Move> answers{};
    /// Set if the answer counts. The caller passes it to `ReviewLog::add_review` after its read transaction,
    /// which would delay the checkpoint of that write.
    std::optional<book::Review> review{};
    std::int64_t due_time = 0;  ///< When the question is asked again, including the effect of `review`.
};

/// Checks an answer in the position of `options.line`. The first answer counts, unless it is correct and the
/// question was not due. Throws `book::Error` if the position has no qualifying move.
CheckAnswerResult check_answer(book::LayeredBook& layered_book, const ReviewLog& review_log,
                               const CheckAnswerOptions& options);

}  // namespace bookctl
