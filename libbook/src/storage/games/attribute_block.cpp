#include "storage/games/attribute_block.hpp"

#include <cassert>
#include <utility>

#include "storage/games/compression.hpp"

namespace book {

std::string AttributeBlock::encode() const {
    ByteWriter fields;
    fields.write_varint(strings.size());
    for (const std::string& text : strings) fields.write_string(text);
    fields.write_varint(rows.size());
    for (const Row& row : rows) {
        write_attributes(fields, row.attributes);
        for (const std::uint16_t string_index : {row.players[0], row.players[1], row.time_control})
            fields.write_varint(string_index);
    }
    for (const auto& [row_index, fingerprint] : unfinished_rows) {
        fields.write_varint(row_index);
        fields.write_fixed(fingerprint);
    }
    ByteWriter out;
    write_compressed(out, fields.view());
    return std::string(out.view());
}

AttributeBlock AttributeBlock::decode(std::string_view bytes) {
    constexpr std::size_t kMaxStringCount = 3 * std::size_t{kGamesPerBlock};
    ByteReader frame(bytes);
    const std::string fields = read_compressed(frame);
    ByteReader in(fields);
    AttributeBlock block;
    block.strings.resize(read_varint_below(in, kMaxStringCount + 1));
    for (std::string& text : block.strings) text = in.read_string();
    const auto read_string_index = [&] {
        return static_cast<std::uint16_t>(read_varint_below(in, block.strings.size()));
    };
    block.rows.resize(read_varint_below(in, kGamesPerBlock + 1));
    for (Row& row : block.rows)
        row = {read_attributes(in), {read_string_index(), read_string_index()}, read_string_index()};
    while (!in.at_end())
        block.unfinished_rows.push_back({read_varint_below(in, block.rows.size()), in.read_fixed<Key>()});
    return block;
}

void AttributeBlockBuilder::add(const GameRecord& game) {
    assert(size() < kGamesPerBlock);
    if (game.unfinished_fingerprint != 0)
        block_.unfinished_rows.push_back({static_cast<std::uint32_t>(size()), game.unfinished_fingerprint});
    block_.rows.push_back({game.attributes,
                           {intern_string(game.players[0]), intern_string(game.players[1])},
                           intern_string(game.time_control)});
}

std::string AttributeBlockBuilder::finish() {
    string_indexes_.clear();
    return std::exchange(block_, {}).encode();
}

std::uint16_t AttributeBlockBuilder::intern_string(const std::string& text) {
    const auto [entry, is_new] =
        string_indexes_.try_emplace(text, static_cast<std::uint16_t>(block_.strings.size()));
    if (is_new) block_.strings.push_back(text);
    return entry->second;
}

}  // namespace book
