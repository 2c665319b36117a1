#pragma once

#include <deque>
#include <future>

#include "book/book.hpp"
#include "engine/proxy/game_tracker.hpp"
#include "platform/clock.hpp"

namespace bookctl {

/// Learns games in order on background threads, because another writer may hold the book's lock for a long
/// time.
class AsyncLearningQueue {
public:
    void add(std::shared_ptr<book::Book> book, CompletedGame completed_game);
    /// Returns whether all games are processed by `deadline`.
    [[nodiscard]] bool wait_until(platform::Deadline deadline) const;
    /// Returns one message for each game that was stored or failed since the last call.
    std::vector<std::string> take_messages();

private:
    std::deque<std::shared_future<std::string>> pending_messages_;
};

}  // namespace bookctl
