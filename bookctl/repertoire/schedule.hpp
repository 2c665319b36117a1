#pragma once

// When the trainer asks a question again.

#include <cstdint>
#include <span>

#include "storage/review_records.hpp"

namespace bookctl {

inline constexpr std::int64_t kSecondsPerDay = 86'400;

/// In descending order of urgency.
enum class QuestionState : std::uint8_t { due, unseen, scheduled };

struct Schedule {
    int review_count = 0;
    int mistake_count = 0;
    std::int64_t interval = 0;  ///< The seconds from the last review to `due_time`.
    std::int64_t due_time = 0;  ///< Unix time.

    [[nodiscard]] QuestionState get_state(std::int64_t now) const noexcept {
        if (review_count == 0) return QuestionState::unseen;
        return due_time <= now ? QuestionState::due : QuestionState::scheduled;
    }
};

/// Replays the ascending `reviews` of a question. It ignores those of a move that is not among `answers`, so
/// a position is unseen again after its repertoire move has changed.
Schedule compute_schedule(std::span<const book::Review> reviews, std::span<const book::Move> answers);

}  // namespace bookctl
