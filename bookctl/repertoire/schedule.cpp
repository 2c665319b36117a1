#include "repertoire/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "repertoire/fsrs.hpp"

namespace bookctl {

Schedule compute_schedule(std::span<const book::Review> reviews, std::span<const book::Move> answers) {
    constexpr double kTargetRetention = 0.9;
    // After a mistake, the model's own intervals start at a few seconds.
    constexpr std::int64_t kMinIntervalAfterMistake = 60;
    constexpr std::int64_t kMinInterval = 600;

    Schedule schedule;
    MemoryState memory{};
    const book::Review* last = nullptr;
    for (const book::Review& review : reviews) {
        if (!std::ranges::contains(answers, review.move)) continue;
        if (last == nullptr) {
            memory = get_initial_memory(review.is_correct);
        } else {
            const auto elapsed_seconds =
                static_cast<double>(std::max<std::int64_t>(review.time - last->time, 0));
            memory = update_memory(memory, elapsed_seconds / kSecondsPerDay, review.is_correct);
        }
        last = &review;
        ++schedule.review_count;
        if (!review.is_correct) ++schedule.mistake_count;
    }
    if (last == nullptr) return schedule;
    schedule.interval =
        std::max<std::int64_t>(std::llround(compute_interval(memory, kTargetRetention) * kSecondsPerDay),
                               last->is_correct ? kMinInterval : kMinIntervalAfterMistake);
    schedule.due_time = last->time + schedule.interval;
    return schedule;
}

}  // namespace bookctl
