#pragma once

#include <functional>

#include "engine/proxy/learning_queue.hpp"
#include "engine/proxy/proxy_options.hpp"
#include "engine/proxy/proxy_response.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

using BookOpener = std::function<book::LayeredBook(const UciProxyOptions&)>;

/// The proxy's book. Errors are not thrown but queued as messages, and the engine plays instead.
class ProxyBook {
public:
    explicit ProxyBook(BookOpener opener) : opener_(std::move(opener)) {}

    /// Applies `options`. Retries a book that could not be opened.
    void configure(const UciProxyOptions& options);
    /// Reseeds the move selection, randomly if `seed` is nullopt.
    void set_seed(std::optional<std::uint64_t> seed);
    /// Returns nullopt if the book has no move in `game` among the legal moves `allowed`.
    std::optional<ProxyResponse> pick_move(const book::Game& game, std::span<const book::Move> allowed);
    /// Whether a move of `game` qualifies within the depth limit.
    bool has_move(const book::Game& game);
    /// Returns the moves of `game` that are banned, or that the book omits although learning could credit
    /// them.
    std::vector<book::Move> list_rejected_moves(const book::Game& game);
    /// Queues `learned_game` and returns immediately.
    void learn(CompletedGame completed_game);

    /// Waits for newly queued games to be stored, with a timeout that is reached only if another writer holds
    /// the lock.
    void wait_for_new_games();
    /// Waits without a timeout until all queued games are stored.
    void wait_for_all_games() const;
    std::vector<std::string> take_messages();

private:
    [[nodiscard]] bool is_within_depth(const book::Game& game) const noexcept;
    /// Returns no move after an error.
    std::vector<book::BookMove> get_moves(const book::Game& game);
    void report_failure(const std::exception& error);
    [[nodiscard]] book::Move predict_reply(book::Game game, book::Move move) const;
    [[nodiscard]] std::string describe_candidates(const book::Game& game,
                                                  std::span<const book::Move> allowed) const;

    BookOpener opener_;
    std::filesystem::path path_;
    int depth_ = 0;
    std::shared_ptr<book::Book> book_;
    AsyncLearningQueue learning_queue_;
    bool has_new_games_ = false;
    std::vector<std::string> messages_;
};

}  // namespace bookctl
