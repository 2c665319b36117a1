#include "selection/move_cache.hpp"

#include <algorithm>

#include "selection/learning_rules.hpp"

namespace book {

void MoveCache::fill(LayeredBook& layered_book) {
    const LayeredBook::ReadScope read_scope(layered_book);
    do refresh(layered_book);
    while (!has_all_moves());
    while (next_learning_key_) load_next_learning(layered_book.top());
}

void MoveCache::refresh(LayeredBook& layered_book) {
    const LayeredBook::ReadScope read_scope(layered_book);
    std::vector<Version> versions;
    std::uint64_t moves = 0;
    for (Store& store : layered_book.layers()) {
        const BookMetadata metadata = store.get_metadata();
        versions.emplace_back(store.get_content_ids().moves, metadata.moves_revision);
        moves += metadata.move_count;
    }
    if (versions != moves_versions_) {
        moves_versions_.clear();
        learning_version_.reset();
        slots_ = KeyTable<Slot>();  // Frees the old table first.
        slots_ = KeyTable<Slot>(moves);
        next_key_ = 0;
        moves_versions_ = std::move(versions);
    }
    if (next_key_) load_next_moves(layered_book);
    if (next_key_) return;
    Store& top = layered_book.top();
    if (const Version version(top.get_content_ids().commit, top.get_metadata().learning_revision);
        version != learning_version_) {
        learning_version_ = version;
        learned_move_count_ = 0;
        group_offsets_.clear();
        next_learning_key_ = 0;
        uncached_probe_count_ = 0;
        load_next_learning(top);
    }
}

void MoveCache::load_next_moves(LayeredBook& layered_book) {
    constexpr std::size_t kSlotsPerCall = 1 << 15;
    const std::size_t slot_limit = slots_.size() + kSlotsPerCall;
    std::vector<Choice> choices;
    for (LayeredCursor cursor(layered_book, next_key_.value_or(0)); cursor.next();) {
        if (slots_.size() >= slot_limit) return;
        to_choices(cursor.entries(), choices);
        for (const Choice& choice : choices)
            slots_.append({cursor.key(), choice.move, choice.base, choice.source});
        next_key_ = cursor.key() + 1;  // After each key, because the next read can throw.
    }
    slots_.finish();
    next_key_.reset();
}

void MoveCache::load_next_learning(Store& store) {
    constexpr std::size_t kPositionsPerCall = 2048;
    std::size_t position_count = 0;
    std::vector<MoveLearningState> states;
    for (Cursor<Table::learning> cursor(store, next_learning_key_.value_or(0)); cursor.next();) {
        const Key key = cursor.key();
        next_learning_key_ = key;
        if (position_count++ == kPositionsPerCall) return;
        const std::size_t slot_index = slots_.lower_bound(key);
        if (slots_[slot_index].key != key) continue;
        cursor.records().decode_into(states);
        slots_[slot_index].may_have_learning = true;
        group_offsets_.resize(slot_index / kSlotsPerGroup + 1, learned_move_count_);
        learned_moves_.resize(std::max(learned_moves_.size(), learned_move_count_ + states.size()));
        for (const MoveLearningState& state : states) learned_moves_[learned_move_count_++] = {key, state};
        next_learning_key_ = key + 1;  // After each key, because the next read can throw.
    }
    next_learning_key_.reset();
}

void MoveCache::read_uncached_choices(LayeredBook& layered_book, Key key, std::vector<Choice>& choices) {
    constexpr std::size_t kProbesPerLoad = 16;
    const LayeredBook::ReadScope read_scope(layered_book);
    layered_book.get_choices(key, choices);
    if (!has_all_moves() || ++uncached_probe_count_ % kProbesPerLoad != 0) return;
    refresh(layered_book);  // All parts must be from one state.
    if (has_all_moves() && next_learning_key_) load_next_learning(layered_book.top());
}

void MoveCache::get_choices(LayeredBook& layered_book, Key key, std::vector<Choice>& choices) {
    if (!has_all_moves()) return read_uncached_choices(layered_book, key, choices);
    choices.clear();
    const std::size_t first = slots_.lower_bound(key);
    for (std::size_t slot_index = first; slots_[slot_index].key == key && slots_[slot_index].move;
         ++slot_index) {
        choices.push_back(
            make_choice(slots_[slot_index].move, slots_[slot_index].base, slots_[slot_index].source));
    }
    if (choices.empty()) return;
    if (next_learning_key_ && key >= *next_learning_key_)
        return read_uncached_choices(layered_book, key, choices);
    const std::size_t group_index = first / kSlotsPerGroup;
    if (!slots_[first].may_have_learning || group_index >= group_offsets_.size()) return;
    for (std::size_t i = group_offsets_[group_index]; i < learned_move_count_; ++i) {
        const LearnedMove& learned = learned_moves_[i];
        if (learned.key > key) break;
        if (learned.key == key) apply_learning(choices, {&learned.state, 1});
    }
}

}  // namespace book
