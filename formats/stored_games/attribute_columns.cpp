#include "formats/stored_games/attribute_columns.hpp"

#include <ranges>

#include "formats/pgn/player_names.hpp"

namespace formats {

const book::AttributeBlock& AttributeColumns::get_block(book::Store& store, std::uint32_t block_number) {
    Slot& slot = slots_[block_number];
    const std::scoped_lock lock(slot.mutex);
    return slot.block ? *slot.block : slot.block.emplace(read_attribute_block(store, block_number));
}

std::span<const std::string> AttributeColumns::get_name_keys(book::Store& store, std::uint32_t block_number) {
    const book::AttributeBlock& block = get_block(store, block_number);
    Slot& slot = slots_[block_number];
    const std::scoped_lock lock(slot.mutex);
    if (slot.name_keys.empty())
        slot.name_keys = std::ranges::to<std::vector>(block.strings | std::views::transform(normalize_name));
    return slot.name_keys;
}

std::shared_ptr<const AttributeColumns::GameStates> AttributeColumns::get_states(
    const GameFilter& filter, const std::function<GameStates()>& compute) {
    const std::scoped_lock lock(states_mutex_);
    if (!states_ || filter != states_filter_) {
        states_.reset();
        states_filter_ = filter;
        states_ = std::make_shared<const GameStates>(compute());
    }
    return states_;
}

}  // namespace formats
