#include "engine/proxy/learning_queue.hpp"

#include <fmt/format.h>

#include <utility>

namespace bookctl {
namespace {

std::string learn_completed_game(std::shared_ptr<book::Book> book, const CompletedGame& completed_game,
                                 std::shared_future<std::string> previous_task) {
    // Release the future; otherwise each task would keep the state of all earlier tasks alive.
    if (previous_task.valid()) std::exchange(previous_task, {}).wait();
    try {
        const std::size_t changed_count = std::exchange(book, nullptr)
                                              ->learn(completed_game.game, completed_game.side,
                                                      completed_game.result, completed_game.details)
                                              .size();
        return fmt::format("learned {} as {}; ratings changed: {}", to_string(completed_game.result),
                           to_string(completed_game.side), changed_count);
    } catch (const std::exception& error) {
        return fmt::format("the game was not learned: {}", error.what());
    }
}

}  // namespace

void AsyncLearningQueue::add(std::shared_ptr<book::Book> book, CompletedGame completed_game) {
    std::shared_future<std::string> previous_task;
    if (!pending_messages_.empty()) previous_task = pending_messages_.back();
    pending_messages_.emplace_back(std::async(std::launch::async, learn_completed_game, std::move(book),
                                              std::move(completed_game), std::move(previous_task)));
}

bool AsyncLearningQueue::wait_until(platform::Deadline deadline) const {
    return pending_messages_.empty() ||
           pending_messages_.back().wait_until(deadline) == std::future_status::ready;
}

std::vector<std::string> AsyncLearningQueue::take_messages() {
    std::vector<std::string> messages;
    for (; !pending_messages_.empty() &&
           pending_messages_.front().wait_for(platform::Milliseconds(0)) == std::future_status::ready;
         pending_messages_.pop_front()) {
        messages.push_back(pending_messages_.front().get());
    }
    return messages;
}

}  // namespace bookctl
