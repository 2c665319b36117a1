#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "formats/pgn/filter.hpp"
#include "storage/games/game_tables.hpp"

namespace formats {

/// The attributes of the stored games in one state of a book. A block is decoded at its first use. It is
/// thread-safe.
class AttributeColumns {
public:
    /// One byte for each game id; see `GameSelection`.
    using GameStates = std::vector<std::uint8_t>;

    explicit AttributeColumns(book::Store& store) : slots_(count_game_blocks(store)) {}

    [[nodiscard]] std::uint32_t block_count() const noexcept {
        return static_cast<std::uint32_t>(slots_.size());
    }
    /// `store` must see the same state as that of the constructor. Precondition: the block is in range.
    const book::AttributeBlock& get_block(book::Store& store, std::uint32_t block_number);
    /// Returns `normalize_name` of each of the block's strings.
    std::span<const std::string> get_name_keys(book::Store& store, std::uint32_t block_number);
    /// Returns the result of `compute()`, which is reused until the filter changes.
    std::shared_ptr<const GameStates> get_states(const GameFilter& filter,
                                                 const std::function<GameStates()>& compute);

private:
    struct Slot {
        std::mutex mutex;
        std::optional<book::AttributeBlock> block;
        std::vector<std::string> name_keys;
    };

    std::deque<Slot> slots_;
    std::mutex states_mutex_;
    GameFilter states_filter_{};
    std::shared_ptr<const GameStates> states_;
};

}  // namespace formats
