#include "formats/pgn/simd_movetext_scanner.hpp"

#include <bit>
#include <cstring>

#include "base/unicode_normalization.hpp"
#include "chess/movetext_lexer.hpp"
#include "formats/pgn/movetext_blocks.hpp"

namespace formats {
namespace {

/// The byte mask of a token, by length. A length of 8 or more gives 0, whose action is `stop`.
constexpr auto kTokenMasks = [] {
    std::array<std::uint64_t, 65> masks{};
    for (std::size_t length = 1; length < 8; ++length) masks[length] = (std::uint64_t{1} << 8 * length) - 1;
    return masks;
}();

}  // namespace

SimdMovetextScanner::SimdMovetextScanner(bool allows_avx2) noexcept
    : uses_avx2_(allows_avx2 && scan::Avx2Classifier::is_supported()) {}

void SimdMovetextScanner::load_entry(std::uint64_t token) noexcept {
    const auto get_victim_entry = [&](std::uint64_t key) -> TokenCacheEntry& {
        return victim_cache_[key * 0xD6E8FEB86659FD93 >> (66 - kCacheBits)];
    };
    TokenCacheEntry& entry = cache_[get_slot_index(token)];
    const TokenCacheEntry victim = get_victim_entry(token);
    get_victim_entry(entry.token) = entry;
    if (victim.token == token) {
        entry = victim;
        return;
    }
    entry = {token, {}, TokenAction::stop};

    // Only a token whose meaning is independent of its context may take the fast path.
    std::array<char, sizeof token> bytes{};
    std::memcpy(bytes.data(), &token, sizeof token);
    std::string_view text(bytes.data());
    if (text.empty()) return;
    const book::MovetextToken first = book::read_token(text);
    if (first.kind == book::MovetextToken::Kind::number) {
        if (first.length == text.size() && first.number > 1) entry.action = TokenAction::skip;
        return;
    }
    const bool is_move = first.kind == book::MovetextToken::Kind::move;
    const bool may_continue = first.move.lacks_promotion() || book::normalize_character(text).ascii == "x";
    if (is_move && (first.move.notation_flags() != 0 || may_continue)) return;
    if (!is_move && text[0] != '$' && text[0] != '!' && text[0] != '?') return;
    if (text.find_first_not_of("+#!?", first.length) != std::string_view::npos) return;
    entry = {token, first.move, is_move ? TokenAction::move : TokenAction::skip};
}

template <class Classifier>
std::size_t SimdMovetextScanner::scan_blocks(std::string_view text, std::size_t offset,
                                             MoveBuffer& buffer) noexcept {
    constexpr std::uint64_t kInStride = (std::uint64_t{1} << kStride) - 1;
    book::UnresolvedMove* const moves = buffer.moves;
    std::uint32_t* const offsets = buffer.offsets;
    std::size_t count = buffer.count;
    const std::size_t capacity = buffer.capacity;
    std::size_t resume_offset = offset;
    std::uint64_t in_comment = 0;  // All bits set, or 0.
    std::uint64_t in_token = 0;

    // Blocks overlap by eight bytes, so that a token that starts in a block also ends in it.
    for (; offset + 64 <= text.size() && count + kStride <= capacity; offset += kStride) {
        const char* const block = text.data() + offset;
        const scan::BlockMasks masks = Classifier::classify(block);
        std::uint64_t separators = masks.separators;
        if ((masks.braces | in_comment) != 0) {
            const std::uint64_t inside = Classifier::compute_prefix_xor(masks.braces) ^ in_comment;
            if ((masks.braces & inside) != Classifier::match_open_braces(block))
                break;  // They do not alternate.
            separators |= inside | masks.braces;
            in_comment = 0 - (inside >> (kStride - 1) & 1);
        }
        std::uint64_t starts =
            ~separators & (separators << 1 | (in_token ^ 1)) & ~masks.move_numbers & kInStride;
        in_token = ~separators >> (kStride - 1) & 1;
        for (; starts != 0; starts &= starts - 1) {
            const auto start = static_cast<unsigned>(std::countr_zero(starts));
            const auto length = static_cast<unsigned>(std::countr_zero(separators >> start));
            std::uint64_t token = 0;
            std::memcpy(&token, block + start, sizeof token);
            token &= kTokenMasks[length];
            const TokenCacheEntry& entry = cache_[get_slot_index(token)];
            if (entry.token != token) [[unlikely]]
                load_entry(token);
            const TokenAction action = entry.action;
            if (action == TokenAction::stop) [[unlikely]] {
                buffer.count = count;
                return resume_offset;
            }
            moves[count] = entry.move;
            offsets[count] = static_cast<std::uint32_t>(offset + start);
            count += static_cast<std::size_t>(action);
            resume_offset = offset + start + length;
        }
    }
    buffer.count = count;
    return resume_offset;
}

[[BOOK_AVX2_TARGET, gnu::flatten]] std::size_t SimdMovetextScanner::scan_blocks_with_avx2(
    std::string_view text, std::size_t offset, MoveBuffer& buffer) noexcept {
    return scan_blocks<scan::Avx2Classifier>(text, offset, buffer);
}

std::size_t SimdMovetextScanner::scan_moves(std::string_view text, std::size_t offset,
                                            MoveBuffer& buffer) noexcept {
    return uses_avx2_ ? scan_blocks_with_avx2(text, offset, buffer)
                      : scan_blocks<scan::PortableClassifier>(text, offset, buffer);
}

}  // namespace formats
