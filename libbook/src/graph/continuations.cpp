#include "graph/continuations.hpp"

#include <algorithm>
#include <ranges>

#include "graph/missing_move.hpp"
#include "selection/learning_rules.hpp"

namespace book {
namespace {

bool has_selectable_choice(std::span<const Choice> choices) noexcept {
    return std::ranges::any_of(choices, [](const Choice& choice) { return choice.chance > 0; });
}

}  // namespace

std::uint64_t sum_position_counts(LayeredBook& layered_book) {
    std::uint64_t count = 0;
    for (Store& store : layered_book.layers()) count += store.get_metadata().position_count;
    return count;
}

void ContinuationFinder::build_filter() {
    constexpr std::uint64_t kBytesPerPosition = 2;
    using ResultCache = MoveEntryEncoding::SingleEntryCache<bool>;
    const LayeredBook::ReadScope read_scope(*layered_book_);
    KeyFilter filter(kBytesPerPosition * sum_position_counts(*layered_book_));
    ResultCache result_cache;
    for (LayeredCursor cursor(*layered_book_); cursor.next();) {
        const auto is_playable = [&] {
            to_choices(cursor.entries(), choices_);
            if (!cursor.learning().empty()) apply_learning(choices_, cursor.learning().to_vector());
            compute_probabilities(choices_, selection_);
            return has_selectable_choice(choices_);
        };
        const bool is_cacheable = ResultCache::is_cacheable(cursor.entries()) && cursor.learning().empty();
        if (all_ ||
            (is_cacheable ? result_cache.get_or_compute(cursor.entries(), is_playable) : is_playable()))
            filter.add(cursor.key());
    }
    filter_ = std::move(filter);
}

bool ContinuationFinder::load_choices(Key key) {
    // A lookup in the file costs as much as scanning this many positions.
    constexpr std::uint64_t kLookupCost = 200;
    constexpr std::uint64_t kCheckInterval = 1024;
    ++lookup_count_;
    if (!filter_ && lookup_count_ % kCheckInterval == 0 &&
        lookup_count_ * kLookupCost > sum_position_counts(*layered_book_))
        build_filter();
    choices_.clear();
    if (filter_ && !filter_->may_contain(key)) return false;
    layered_book_->get_choices(key, choices_);
    compute_probabilities(choices_, selection_);
    return !choices_.empty();
}

bool ContinuationFinder::has_qualifying_move(Key key) {
    return load_choices(key) && has_selectable_choice(choices_);
}

std::vector<Continuation> ContinuationFinder::get_continuations(const Position& position) {
    const LayeredBook::ReadScope read_scope(*layered_book_);
    const std::vector<BookMove> stored_moves = layered_book_->get_moves(position, selection_);
    const bool is_playable = !stored_moves.empty() && stored_moves.front().chance > 0;
    std::vector<Continuation> continuations;
    continuations.reserve(stored_moves.size());
    for (const BookMove& move : stored_moves)
        continuations.push_back({move.move, move.chance, move.rating, move.chance > 0});

    if (all_ || !is_playable) {
        double connecting_move_count = 0;
        const auto load_replies = [&](Key key) { return load_choices(key); };
        auto rated_moves = stored_moves | std::views::filter([](const BookMove& move) {
                               return !is_placeholder(move.source);
                           });
        for (const Move move : position.legal_moves()) {
            if (classify_move(position, move, rated_moves, load_replies) != MoveCoverage::connecting)
                continue;
            if (find_move(stored_moves, move) == nullptr) continuations.push_back({move});
            if (is_playable || !has_selectable_choice(choices_)) continue;
            find_move(continuations, move)->chance = 1;
            ++connecting_move_count;
        }
        for (Continuation& continuation : continuations)
            continuation.chance /= std::max(connecting_move_count, 1.0);
        std::ranges::stable_sort(continuations, std::greater{}, &Continuation::chance);
    }
    if (!all_)
        std::erase_if(continuations,
                      [](const Continuation& continuation) { return continuation.chance == 0; });
    return continuations;
}

}  // namespace book
