#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "base/key_table.hpp"
#include "selection/layered_book.hpp"

namespace book {

/// An in-memory copy of a layered book's moves and learning. After a change, it reloads a table in parts of
/// bounded size and meanwhile reads the file, so that no call takes time in proportion to the book.
class MoveCache {
public:
    /// Loads everything that is missing or has changed.
    void fill(LayeredBook& layered_book);
    /// Discards what has changed since the last call, and loads the next part of any missing moves.
    void refresh(LayeredBook& layered_book);
    [[nodiscard]] bool has_all_moves() const noexcept { return learning_version_.has_value(); }
    /// Equivalent to `LayeredBook::get_choices`, for the state at the last `refresh` or a later one.
    void get_choices(LayeredBook& layered_book, Key key, std::vector<Choice>& choices);

private:
    struct Slot {
        Key key = kEmptySlotKey;
        Move move{};  ///< Null in an empty slot.
        Rating base{};
        Source source = Source::games;
        bool may_have_learning = false;  ///< Set only on a position's first slot, and never cleared.
    };
    struct LearnedMove {
        Key key;
        MoveLearningState state;
    };
    static constexpr std::size_t kSlotsPerGroup = 16;

    void load_next_moves(LayeredBook& layered_book);
    void load_next_learning(Store& store);
    /// Answers a probe from the file. Learning is reloaded in proportion to the number of these probes, so
    /// an engine that makes few of them between two games does not pay for a reload.
    void read_uncached_choices(LayeredBook& layered_book, Key key, std::vector<Choice>& choices);

    KeyTable<Slot> slots_;
    std::optional<Key> next_key_;  ///< Where loading resumes; empty once `slots_` has all moves.

    /// Sorted by key. Only the first `learned_move_count_` are valid, so that a change frees nothing.
    std::deque<LearnedMove> learned_moves_;
    std::size_t learned_move_count_ = 0;
    /// For each group of `kSlotsPerGroup` slots, the index of its first element of `learned_moves_`.
    std::vector<std::size_t> group_offsets_;
    std::optional<Key> next_learning_key_;  ///< The learning of this key and higher ones is not loaded.
    std::size_t uncached_probe_count_ = 0;

    /// A content id detects a replaced file, and a revision a change to a book without a file.
    using Version = std::pair<std::uint64_t, std::uint64_t>;
    std::vector<Version> moves_versions_;      ///< One for each layer.
    std::optional<Version> learning_version_;  ///< Empty until `slots_` has all moves.
};

}  // namespace book
