#include "formats/graph/novelty.hpp"

#include <algorithm>

#include "analysis/repertoire_side.hpp"
#include "graph/continuations.hpp"
#include "graph/missing_move.hpp"

namespace formats {
namespace {

bool deviates_from(std::span<const book::Choice> stored_moves, book::Move move) noexcept {
    const auto is_rated = [](const book::Choice& stored) { return stored.base > book::Rating{}; };
    const book::Choice* played = find_move(stored_moves, move);
    return (played == nullptr || !is_rated(*played)) && std::ranges::any_of(stored_moves, is_rated);
}

}  // namespace

book::MoveEntryView NoveltyFinder::find_entries(book::Key key) {
    // A lookup in the file costs as much as loading this many positions into a `PositionTable`.
    constexpr std::uint64_t kLookupCost = 50;
    constexpr std::uint64_t kCheckInterval = 1024;
    ++lookup_count_;
    if (!table_ && lookup_count_ % kCheckInterval == 0 &&
        lookup_count_ * kLookupCost > sum_position_counts(*layered_book_))
        table_reader_.emplace(table_.emplace(*layered_book_, MemoryLimit{}));
    if (!table_) return layered_book_->find_entries(key).entries;
    if (!table_->filter().may_contain(key)) return {};
    const PositionTable::SlotIndex slot = table_reader_->find(key);
    if (slot == PositionTable::kInvalidSlot) return {};
    return table_->unpack(table_reader_->get_slot(slot).entries, entry_buffer_);
}

std::optional<book::Color> NoveltyFinder::get_default_side(book::Key start_key) {
    if (last_start_key_ != start_key) default_side_ = find_repertoire_side(*layered_book_, start_key);
    last_start_key_ = start_key;
    return default_side_;
}

std::optional<Novelty> NoveltyFinder::add_game(const book::Position& start, std::span<const book::Move> moves,
                                               std::optional<book::Color> side) {
    if (!side) side = get_default_side(start.key());
    book::Position position = start;
    std::vector<book::Choice> stored_moves;
    const auto contains_position = [&](book::Key key) { return !find_entries(key).empty(); };
    std::size_t ply = 0;
    bool is_deviation = false;
    for (; ply < moves.size(); position.play(moves[ply++])) {
        to_choices(find_entries(position.key()), stored_moves);
        is_deviation = position.side_to_move() == side && deviates_from(stored_moves, moves[ply]);
        if (is_deviation || classify_move(position, moves[ply], stored_moves, contains_position) ==
                                book::MoveCoverage::out_of_book)
            break;
    }
    if (ply == moves.size()) return std::nullopt;

    Novelty novelty{ply, moves[ply], std::nullopt, is_deviation};
    if (!is_deviation) {
        MissingMoveStatistics& statistics = missing_moves_[{position.key(), moves[ply]}];
        if (statistics.game_count++ == 0) {
            if (start.key() != book::Position().key()) statistics.fen = start.fen();
            statistics.line.assign(moves.begin(), moves.begin() + static_cast<std::ptrdiff_t>(ply));
        }
    }
    while (ply < moves.size() && !novelty.return_ply) {
        position.play(moves[ply++]);
        if (contains_position(position.key())) novelty.return_ply = ply;
    }
    return novelty;
}

std::vector<MissingMove> NoveltyFinder::get_missing_moves(std::size_t max_count) const {
    std::vector<const decltype(missing_moves_)::value_type*> ranked;
    ranked.reserve(missing_moves_.size());
    for (const auto& item : missing_moves_) ranked.push_back(&item);
    std::ranges::stable_sort(ranked, {}, [](const auto* item) {
        return std::pair(~item->second.game_count, item->second.line.size());
    });
    ranked.resize(std::min(max_count, ranked.size()));

    std::vector<MissingMove> gaps;
    for (const auto* item : ranked) {
        MissingMove& gap = gaps.emplace_back(MissingMove{book::Game::parse(item->second.fen, ""),
                                                         item->first.second, item->second.game_count});
        for (const book::Move move : item->second.line) gap.line.play(move);
    }
    return gaps;
}

}  // namespace formats
