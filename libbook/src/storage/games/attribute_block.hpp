#pragma once

// A record of the table `game_attributes`. It refers to no other record, so a merge can copy it.

#include <unordered_map>

#include "storage/games/game_record.hpp"

namespace book {

struct AttributeBlock {
    struct Row {
        GameAttributes attributes;
        // Indexes into `strings`.
        std::array<std::uint16_t, 2> players;
        std::uint16_t time_control;
    };
    struct UnfinishedRow {
        std::uint32_t row_index;
        Key fingerprint;
    };

    std::vector<std::string> strings{};
    std::vector<Row> rows{};  ///< At most `kGamesPerBlock`.
    std::vector<UnfinishedRow> unfinished_rows{};

    [[nodiscard]] std::string encode() const;
    /// Throws `Error` if `bytes` is corrupt.
    static AttributeBlock decode(std::string_view bytes);
};

class AttributeBlockBuilder {
public:
    /// Precondition: the block is not full.
    void add(const GameRecord& game);
    [[nodiscard]] std::size_t size() const noexcept { return block_.rows.size(); }
    /// Returns the encoded block, and starts an empty one.
    std::string finish();

private:
    std::uint16_t intern_string(const std::string& text);

    AttributeBlock block_;
    std::unordered_map<std::string, std::uint16_t> string_indexes_;
};

}  // namespace book
