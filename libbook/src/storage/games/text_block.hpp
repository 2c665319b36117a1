#pragma once

// A record of the table `game_texts`. Moves are stored as written, so that an import need not replay a game
// beyond the ply limit. Each is divided into its target square and its form, which is all other fields. The
// two streams are compressed separately, to about 9 bits per move.

#include "storage/games/game_record.hpp"

namespace book {

class TextBlockBuilder {
public:
    void add(const GameText& game);
    /// Returns the encoded block, and starts an empty one.
    std::string finish();

private:
    static constexpr unsigned kCacheBits = 9;

    /// Returns the index of `form` in `forms_`, and appends it if it is absent.
    std::uint32_t intern_form(std::uint32_t form);

    ByteWriter tags_;
    ByteWriter targets_;
    ByteWriter form_indexes_;
    std::vector<std::uint32_t> forms_;
    /// By the hash of a form, its probable index.
    std::array<std::uint32_t, std::size_t{1} << kCacheBits> cached_indexes_{};
};

/// Throws `Error` if `bytes` is corrupt.
std::vector<GameText> decode_text_block(std::string_view bytes);

}  // namespace book
