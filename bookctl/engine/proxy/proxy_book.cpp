#include "engine/proxy/proxy_book.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <utility>

#include "api/book_factory.hpp"
#include "chess/game_termination.hpp"

namespace bookctl {
namespace {

/// Well within the roughly ten seconds that GUIs allow for `readyok`.
constexpr std::chrono::seconds kStoreTimeout{2};

}  // namespace

void ProxyBook::configure(const UciProxyOptions& options) {
    if (std::exchange(path_, options.book) != options.book) book_.reset();
    depth_ = options.settings.depth;
    if (path_.empty()) return;
    try {
        if (!book_) {
            std::error_code ignored;
            const bool is_new = !std::filesystem::exists(path_, ignored);
            book_ = std::make_shared<book::Book>(book::make_book(opener_(options)));
            if (is_new) messages_.push_back(fmt::format("created the empty book {}", path_.string()));
            set_seed(options.seed);
        }
        book_->configure(options.settings);
    } catch (const std::exception& error) {
        report_failure(error);
    }
}

void ProxyBook::set_seed(std::optional<std::uint64_t> seed) {
    if (book_) book_->seed(seed ? *seed : std::random_device{}());
}

std::optional<ProxyResponse> ProxyBook::pick_move(const book::Game& game,
                                                  std::span<const book::Move> allowed) {
    if (!book_) return std::nullopt;
    try {
        if (const std::optional<book::Move> move = book_->pick(game, allowed))
            return ProxyResponse{*move, predict_reply(game, *move), describe_candidates(game, allowed), true};
    } catch (const std::exception& error) {
        report_failure(error);
    }
    return std::nullopt;
}

bool ProxyBook::has_move(const book::Game& game) {
    return is_within_depth(game) &&
           std::ranges::any_of(get_moves(game), [](const book::BookMove& move) { return move.chance > 0; });
}

std::vector<book::Move> ProxyBook::list_rejected_moves(const book::Game& game) {
    std::vector<book::Move> moves;
    for (const book::BookMove& move : get_moves(game)) {
        const bool may_qualify_by_base = move.bar != book::Bar::minimum || move.rating < move.base;
        if (move.bar == book::Bar::ban || (is_within_depth(game) && may_qualify_by_base))
            moves.push_back(move.move);
    }
    return moves;
}

bool ProxyBook::is_within_depth(const book::Game& game) const noexcept {
    return depth_ == 0 || game.position().ply() < depth_;
}

std::vector<book::BookMove> ProxyBook::get_moves(const book::Game& game) {
    try {
        if (book_) return book_->moves(game);
    } catch (const std::exception& error) {
        report_failure(error);
    }
    return {};
}

void ProxyBook::report_failure(const std::exception& error) {
    std::string message = fmt::format("the engine plays without the book: {}", error.what());
    if (!std::ranges::contains(messages_, message)) messages_.push_back(std::move(message));
}

book::Move ProxyBook::predict_reply(book::Game game, book::Move move) const {
    game.play(move);
    if (find_game_termination(game)) return {};
    // A repertoire has the opponent's moves only as placeholders, which do not qualify.
    for (const book::BookMove& reply : book_->moves(game)) {
        if (reply.bar != book::Bar::ban) return reply.move;
    }
    return {};
}

std::string ProxyBook::describe_candidates(const book::Game& game,
                                           std::span<const book::Move> allowed) const {
    std::string text = "book";
    if (const std::optional<book::OpeningName> opening = book_->opening(game))
        text += fmt::format(" ({}{}{})", opening->eco, opening->eco.empty() ? "" : " ", opening->name);
    const std::vector<book::BookMove> moves = book_->moves(game, allowed);
    return text + format_candidates(game.position(), std::vector<book::Choice>(moves.begin(), moves.end()));
}

void ProxyBook::learn(CompletedGame completed_game) {
    if (!book_) return;
    learning_queue_.add(book_, std::move(completed_game));
    has_new_games_ = true;
}

void ProxyBook::wait_for_new_games() {
    if (std::exchange(has_new_games_, false) &&
        !learning_queue_.wait_until(platform::SteadyClock::now() + kStoreTimeout))
        messages_.emplace_back(
            "another writer has locked the book; the game will be learned when the lock is released");
}

void ProxyBook::wait_for_all_games() const {
    while (!learning_queue_.wait_until(platform::SteadyClock::now() + kStoreTimeout)) {
    }
}

std::vector<std::string> ProxyBook::take_messages() {
    for (std::string& message : learning_queue_.take_messages()) messages_.push_back(std::move(message));
    return std::exchange(messages_, {});
}

}  // namespace bookctl
