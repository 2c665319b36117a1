#include "storage/games/game_record.hpp"

#include <algorithm>
#include <bit>

namespace book {
namespace {

constexpr std::uint64_t kDayLimit = 100'000'000;
constexpr std::uint64_t kInt32Limit = std::uint64_t{1} << 31;

}  // namespace

void write_attributes(ByteWriter& out, const GameAttributes& attributes) {
    out.write_fixed(static_cast<std::uint8_t>(index(attributes.result) | index(attributes.variant) << 2 |
                                              std::size_t{attributes.counted_sides} << 3 |
                                              std::size_t{attributes.extended_sides} << 5));
    out.write_fixed(static_cast<std::uint8_t>(attributes.speed | attributes.termination << 4));
    for (const std::int32_t value : {attributes.elos[0], attributes.elos[1], attributes.first_day,
                                     attributes.last_day - attributes.first_day, attributes.ply_count})
        out.write_varint(static_cast<std::uint64_t>(value));
}

GameAttributes read_attributes(ByteReader& in) {
    const auto read_below = [&](std::uint64_t limit) {
        return static_cast<std::int32_t>(read_varint_below(in, limit));
    };
    const auto flags = in.read_fixed<std::uint8_t>();
    const auto codes = in.read_fixed<std::uint8_t>();
    GameAttributes attributes{.elos = {read_below(kInt32Limit), read_below(kInt32Limit)},
                              .first_day = read_below(kDayLimit),
                              .last_day = read_below(kDayLimit),
                              .ply_count = read_below(kInt32Limit),
                              .result = static_cast<Result>(flags & 3),
                              .variant = static_cast<Variant>(flags >> 2 & 1),
                              .speed = static_cast<std::uint8_t>(codes & 15),
                              .termination = static_cast<std::uint8_t>(codes >> 4),
                              .counted_sides = static_cast<std::uint8_t>(flags >> 3 & 3),
                              .extended_sides = static_cast<std::uint8_t>(flags >> 5 & 3)};
    attributes.last_day += attributes.first_day;
    return attributes;
}

void write_game_record(ByteWriter& out, const GameRecord& game) {
    write_attributes(out, game.attributes);
    for (const std::string* text : {&game.players[0], &game.players[1], &game.time_control, &game.text.tags})
        out.write_string(*text);
    for (const UnresolvedMove move : game.text.moves) out.write_fixed(std::bit_cast<std::uint32_t>(move));
}

void read_game_record(ByteReader& in, GameRecord& game) {
    game.attributes = read_attributes(in);
    for (std::string* text : {&game.players[0], &game.players[1], &game.time_control, &game.text.tags})
        *text = in.read_string();
    game.text.moves.clear();
    for (std::int32_t ply = 0; ply < game.attributes.ply_count; ++ply)
        game.text.moves.push_back(decode_unresolved_move(in.read_fixed<std::uint32_t>()));
}

UnresolvedMove decode_unresolved_move(std::uint32_t bits) {
    const auto move = std::bit_cast<UnresolvedMove>(bits);
    const UnresolvedMove::Parts parts = move.parts();
    const bool is_in_range =
        std::max({parts.from_file, parts.from_rank, parts.to_rank}) <= UnresolvedMove::kAny &&
        std::max(parts.piece, parts.promotion) <= Piece::none;
    const bool is_ordinary = move.kind() == UnresolvedMove::Kind::ordinary;
    if (!is_in_range || move.kind() > UnresolvedMove::Kind::unreadable ||
        (move.is_simple() && !(is_ordinary && UnresolvedMove(parts).is_simple())))
        throw_decode_error();
    return move;
}

}  // namespace book
