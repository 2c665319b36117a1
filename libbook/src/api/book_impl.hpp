#pragma once

#include <atomic>
#include <ctime>
#include <mutex>
#include <random>
#include <type_traits>
#include <utility>

#include "book/book.hpp"
#include "learning/session_rating_overlay.hpp"
#include "selection/layered_book.hpp"
#include "selection/move_cache.hpp"

namespace book {

/// Throws `Error` unless `timeout` is from 0 to `INT_MAX` milliseconds.
void validate_busy_timeout(std::chrono::milliseconds timeout);

/// The thread-safe state behind a `Book`. Reading and learning each have their own mutex and connection, so
/// that a `learn` call that waits for the file does not block move selection.
class Book::Impl {
public:
    Impl(LayeredBook layered_book, const OpenOptions& options);

    void add_lower_layer(Store store);

    /// Calls `modify` on a copy of the settings, and keeps the result only if it is valid.
    template <class Modify>
    void update_settings(Modify modify) {
        const std::lock_guard lock(read_mutex_);
        Settings settings = settings_;
        modify(settings);
        resolved_settings_ = read_layers([&] { return reader_.resolve_settings(settings); });
        settings_ = settings;
    }
    void set_seed(std::uint64_t seed);
    void set_busy_timeout(std::chrono::milliseconds timeout);

    std::vector<BookMove> get_moves(const Game& game, std::span<const Move> allowed);
    std::optional<OpeningName> find_opening_name(const Game& game);
    std::optional<Move> pick_move(const Game& game, std::span<const Move> allowed);
    void probe_key(Key key, std::vector<Choice>& choices);
    std::optional<Move> pick_move(Key key);

    std::vector<RatingChange> learn_game(GameReport game_report);

    /// Returns new read connections and the current settings, for a long query that must not block probes.
    std::pair<LayeredBook, ResolvedSettings> open_private_reader();

private:
    /// Switches the layers from optimistic to locking reads during its lifetime.
    class LockingReadScope {
    public:
        explicit LockingReadScope(LayeredBook& layered_book) noexcept;
        LockingReadScope(const LockingReadScope&) = delete;
        LockingReadScope& operator=(const LockingReadScope&) = delete;
        ~LockingReadScope();

    private:
        LayeredBook* layered_book_;
    };

    // These require `read_mutex_`.
    /// Returns `read()`, which may use `reader_` and must be repeatable. It first runs without file locks, so
    /// that probes neither wait for a writer nor delay one.
    template <class Read>
    std::invoke_result_t<Read> read_layers(Read read) {
        try {
            return read();
        } catch (const Error&) {
            const LockingReadScope locking_scope(reader_);
            return read();
        }
    }
    void refresh_caches();
    /// Refreshes the caches until a preloaded book is completely in memory.
    void fill_caches();
    void load_choices(Key key, std::vector<Choice>& choices);
    void apply_session_overlay(Key key, std::span<Choice> choices);
    /// Returns the legal choices among `allowed` (all if it is empty), with their probabilities.
    std::vector<Choice> compute_choices(const Game& game, std::span<const Move> allowed);

    /// Returns `writer_`, which it opens on first use. Requires `write_mutex_`.
    LayeredBook& get_writer();

    std::mutex read_mutex_;
    LayeredBook reader_;
    Settings settings_;
    ResolvedSettings resolved_settings_;
    std::optional<MoveCache> move_cache_;
    std::time_t refresh_time_{};
    std::optional<std::int64_t> last_pick_time_ms_;  ///< Unix time; reset by each learned game.
    Rng rng_{std::random_device{}()};
    SessionRatingOverlay session_overlay_;  ///< Written under both mutexes, so either suffices to read it.
    std::uint64_t overlay_book_id_ = 0;     ///< The overlay applies only to the book with this id.

    std::mutex write_mutex_;  ///< Locked before `read_mutex_`.
    std::optional<LayeredBook> writer_;
    bool read_only_;
    /// Atomic, so that setting it does not block on a `learn` call in progress.
    std::atomic<std::chrono::milliseconds> busy_timeout_;
};

/// Gives the library's free functions access to the private members of `Book`.
class BookAccess {
public:
    static Book create_book(LayeredBook layered_book, const OpenOptions& options) {
        return Book(std::make_unique<Book::Impl>(std::move(layered_book), options));
    }
    static Book::Impl& get_impl(const Book& book) noexcept { return *book.impl_; }
};

}  // namespace book
