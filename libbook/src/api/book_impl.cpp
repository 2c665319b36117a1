#include "api/book_impl.hpp"

#include <algorithm>
#include <limits>

#include "api/game_start.hpp"
#include "learning/learning.hpp"
#include "selection/reopen_layers.hpp"
#include "storage/transaction.hpp"

namespace book {
namespace {

void set_read_mode(LayeredBook& layered_book, ReadMode mode) noexcept {
    for (Store& store : layered_book.layers()) store.set_read_mode(mode);
}

}  // namespace

void validate_busy_timeout(std::chrono::milliseconds timeout) {
    constexpr int kMaxMilliseconds = std::numeric_limits<int>::max();  // SQLite takes an int.
    if (timeout.count() < 0 || timeout.count() > kMaxMilliseconds) {
        throw Error(ErrorCode::invalid_argument, "the busy timeout must be from 0 to " +
                                                     std::to_string(kMaxMilliseconds) + " ms, got " +
                                                     std::to_string(timeout.count()));
    }
}

Book::Impl::LockingReadScope::LockingReadScope(LayeredBook& layered_book) noexcept
    : layered_book_(&layered_book) {
    set_read_mode(layered_book, ReadMode::locking);
}

Book::Impl::LockingReadScope::~LockingReadScope() {
    set_read_mode(*layered_book_, ReadMode::optimistic);
}

Book::Impl::Impl(LayeredBook layered_book, const OpenOptions& options)
    : reader_(std::move(layered_book)), read_only_(options.read_only) {
    set_busy_timeout(options.busy_timeout);
    if (options.preload) move_cache_.emplace();
    fill_caches();
}

void Book::Impl::add_lower_layer(Store store) {
    const std::scoped_lock lock(write_mutex_, read_mutex_);
    reader_.add_lower_layer(std::move(store));
    writer_.reset();
    fill_caches();
}

void Book::Impl::set_seed(std::uint64_t seed) {
    const std::lock_guard lock(read_mutex_);
    rng_.seed(seed);
}

void Book::Impl::set_busy_timeout(std::chrono::milliseconds timeout) {
    validate_busy_timeout(timeout);
    busy_timeout_ = timeout;
}

std::vector<BookMove> Book::Impl::get_moves(const Game& game, std::span<const Move> allowed) {
    const std::lock_guard lock(read_mutex_);
    return read_layers([&] {
        const LayeredBook::ReadScope read_scope(reader_);
        return reader_.attach_statistics(game.position().key(), compute_choices(game, allowed));
    });
}

std::optional<OpeningName> Book::Impl::find_opening_name(const Game& game) {
    const std::lock_guard lock(read_mutex_);
    return read_layers([&] { return reader_.find_opening_name(game.keys()); });
}

std::optional<Move> Book::Impl::pick_move(const Game& game, std::span<const Move> allowed) {
    const std::lock_guard lock(read_mutex_);
    last_pick_time_ms_ = to_unix_milliseconds(std::chrono::system_clock::now());
    if (settings_.depth != 0 && game.position().ply() >= settings_.depth) return std::nullopt;
    return read_layers([&] {
        const LayeredBook::ReadScope read_scope(reader_);
        return sample_move(compute_choices(game, allowed), rng_);
    });
}

void Book::Impl::probe_key(Key key, std::vector<Choice>& choices) {
    const std::lock_guard lock(read_mutex_);
    // Checking the file for changes costs far more than a preloaded probe, so check only when a game may have
    // started, and otherwise once per second.
    read_layers([&] {
        if (refresh_time_ != std::time(nullptr) || is_game_start(key) ||
            (move_cache_ && !move_cache_->has_all_moves()))
            refresh_caches();
        load_choices(key, choices);
        apply_session_overlay(key, choices);
    });
    compute_probabilities(choices, resolved_settings_);
}

std::optional<Move> Book::Impl::pick_move(Key key) {
    std::vector<Choice> choices;
    probe_key(key, choices);
    const std::lock_guard lock(read_mutex_);
    last_pick_time_ms_ = to_unix_milliseconds(std::chrono::system_clock::now());
    return sample_move(choices, rng_);
}

std::vector<RatingChange> Book::Impl::learn_game(GameReport game_report) {
    LearningRules rules;
    const bool uses_pick_time = !game_report.last_move_time_ms;
    {
        const std::lock_guard read_lock(read_mutex_);
        rules.settings = settings_;
        if (uses_pick_time) game_report.last_move_time_ms = last_pick_time_ms_;
    }
    const std::lock_guard write_lock(write_mutex_);
    LayeredBook& writer = get_writer();
    writer.top().set_busy_timeout(busy_timeout_);
    Transaction transaction(writer.top(), Transaction::Kind::unlogged);
    if (const std::uint64_t book_id = writer.top().get_content_ids().book; book_id != overlay_book_id_) {
        const std::lock_guard read_lock(read_mutex_);
        session_overlay_ = {};
    }
    LearningReport report = learn_games(transaction, writer, std::span(&game_report, 1), rules);
    const SessionRatingOverlay::Update update =
        report.learned_count == 0
            ? SessionRatingOverlay::Update()
            : session_overlay_.prepare_update(transaction, game_report.game, report.changes);
    transaction.commit();

    const std::lock_guard read_lock(read_mutex_);
    // A pick during the wait for the lock belongs to the next game.
    if (uses_pick_time && last_pick_time_ms_ == game_report.last_move_time_ms) last_pick_time_ms_.reset();
    session_overlay_.commit_update(update);
    overlay_book_id_ = writer.top().get_content_ids().book;
    refresh_time_ = {};
    return std::move(report.changes);
}

std::pair<LayeredBook, ResolvedSettings> Book::Impl::open_private_reader() {
    const std::lock_guard lock(read_mutex_);
    return {reopen_layers(reader_, Store::Access::read),
            read_layers([&] { return reader_.resolve_settings(settings_); })};
}

void Book::Impl::refresh_caches() {
    refresh_time_ = {};  // If this fails, the next probe repeats it.
    const LayeredBook::ReadScope read_scope(reader_);
    resolved_settings_ = reader_.resolve_settings(settings_);
    if (move_cache_) move_cache_->refresh(reader_);
    refresh_time_ = std::time(nullptr);
}

void Book::Impl::fill_caches() {
    const LockingReadScope locking_scope(reader_);
    const LayeredBook::ReadScope read_scope(reader_);
    refresh_caches();
    if (move_cache_) move_cache_->fill(reader_);
}

void Book::Impl::load_choices(Key key, std::vector<Choice>& choices) {
    if (move_cache_) {
        move_cache_->get_choices(reader_, key, choices);
    } else {
        reader_.get_choices(key, choices);
    }
}

void Book::Impl::apply_session_overlay(Key key, std::span<Choice> choices) {
    if (!session_overlay_.contains(key)) return;
    const Snapshot snapshot(reader_.top());
    if (reader_.top().get_content_ids().book == overlay_book_id_)
        session_overlay_.apply(key, choices, reader_.top().get<Table::learning>(key));
}

std::vector<Choice> Book::Impl::compute_choices(const Game& game, std::span<const Move> allowed) {
    refresh_caches();
    const Position& position = game.position();
    std::vector<Choice> choices;
    load_choices(position.key(), choices);
    reader_.resolve_king_steps(position, choices);
    apply_session_overlay(position.key(), choices);
    remove_illegal_moves(choices, position);
    if (!allowed.empty()) {
        std::erase_if(choices,
                      [&](const Choice& choice) { return !std::ranges::contains(allowed, choice.move); });
    }
    std::vector<int> visit_counts;
    visit_counts.reserve(choices.size());
    for (const Choice& choice : choices)
        visit_counts.push_back(game.visits(position.after(choice.move).key()));
    compute_probabilities(choices, resolved_settings_, visit_counts);
    return choices;
}

LayeredBook& Book::Impl::get_writer() {
    if (writer_) return *writer_;
    const std::lock_guard lock(read_mutex_);
    if (read_only_)
        throw Error(ErrorCode::read_only, reader_.top().name() + " was opened read-only, so it cannot learn");
    return writer_.emplace(reopen_layers(reader_, Store::Access::write));
}

}  // namespace book
