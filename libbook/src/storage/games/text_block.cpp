#include "storage/games/text_block.hpp"

#include <algorithm>
#include <bit>

#include "storage/games/compression.hpp"

namespace book {
namespace {

/// The low bits of an `UnresolvedMove`, which hold the target's file and rank.
constexpr unsigned kTargetBits = 7;
constexpr std::uint32_t kTargetMask = (1U << kTargetBits) - 1;

}  // namespace

inline std::uint32_t TextBlockBuilder::intern_form(std::uint32_t form) {
    std::uint32_t& form_index = cached_indexes_[form * 0x9E3779B1 >> (32 - kCacheBits)];
    if (form_index < forms_.size() && forms_[form_index] == form) [[likely]]
        return form_index;
    form_index = static_cast<std::uint32_t>(std::ranges::find(forms_, form) - forms_.begin());
    if (form_index == forms_.size()) forms_.push_back(form);
    return form_index;
}

void TextBlockBuilder::add(const GameText& game) {
    tags_.write_string(game.tags);
    form_indexes_.write_varint(game.moves.size());
    char* target = targets_.extend(game.moves.size());
    for (const UnresolvedMove move : game.moves) {
        const auto bits = std::bit_cast<std::uint32_t>(move);
        *target++ = static_cast<char>(bits & kTargetMask);
        form_indexes_.write_varint(intern_form(bits >> kTargetBits));
    }
}

std::string TextBlockBuilder::finish() {
    ByteWriter out;
    for (ByteWriter* stream : {&tags_, &targets_, &form_indexes_}) {
        write_compressed(out, stream->view());
        stream->truncate();
    }
    for (const std::uint32_t form : forms_) out.write_varint(form);
    forms_.clear();
    return std::string(out.view());
}

std::vector<GameText> decode_text_block(std::string_view bytes) {
    ByteReader in(bytes);
    const std::array streams = {read_compressed(in), read_compressed(in), read_compressed(in)};
    std::vector<std::uint32_t> forms;
    while (!in.at_end()) forms.push_back(read_varint_below(in, 1U << (32 - kTargetBits)));

    ByteReader tags(streams[0]);
    ByteReader targets(streams[1]);
    ByteReader form_indexes(streams[2]);
    std::vector<GameText> games;
    while (!tags.at_end()) {
        if (games.size() == kGamesPerBlock) throw_decode_error();
        GameText& game = games.emplace_back(std::string(tags.read_string()));
        for (const char target : targets.read_bytes(form_indexes.read_varint())) {
            const std::uint32_t form = forms[read_varint_below(form_indexes, forms.size())];
            game.moves.push_back(decode_unresolved_move(form << kTargetBits |
                                                        (static_cast<std::uint8_t>(target) & kTargetMask)));
        }
    }
    return games;
}

}  // namespace book
