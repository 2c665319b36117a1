#include "formats/stored_games/stored_game.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "formats/io/text.hpp"
#include "formats/pgn/boundary_detection.hpp"
#include "formats/pgn/game_metadata.hpp"
#include "formats/pgn/replay.hpp"
#include "formats/pgn/termination.hpp"
#include "storage/games/game_tables.hpp"

namespace formats {
namespace {

/// Calls `visit(pair, pair_text)` for each tag pair of `text` that is outside a comment.
template <class Visit>
void for_each_tag_pair(std::string_view text, Visit visit) {
    for (std::size_t offset = 0; (offset = text.find_first_of("[{", offset)) != std::string_view::npos;) {
        if (text[offset] == '{') {
            offset = std::max(offset + 1, boundary::find_comment_extent(text, offset).end);
        } else if (const std::optional<TagPair> pair = parse_tag_pair(text.substr(offset))) {
            visit(*pair, text.substr(offset, pair->length));
            offset += pair->length;
        } else {
            ++offset;
        }
    }
}

void copy_tag_section(const PgnGame& game, std::string& tags) {
    const std::size_t end = game.offsets.empty() ? game.end : game.offsets.front();
    const std::string_view text = game.text.substr(game.begin, end - game.begin);
    if (!text.contains('{')) {  // Fast path: there is no comment to remove.
        tags = text;
        return;
    }
    tags.clear();
    for_each_tag_pair(
        text, [&](const TagPair& /*pair*/, std::string_view pair_text) { (tags += pair_text) += '\n'; });
}

StoredGame restore_game(const book::GameText& text, book::Result result) {
    StoredGame stored_game{.result = result};
    PgnGame parsed;
    parsed.text = text.tags;
    for_each_tag_pair(text.tags, [&](const TagPair& pair, std::string_view pair_text) {
        parsed.tags.set(pair.tag, pair.raw);
        stored_game.tags.emplace_back(get_tag_name(pair, pair_text), unescape_tag_value(pair.raw));
    });
    book::Position start;
    if (get_start_position(parsed, start)) book::throw_decode_error();
    stored_game.game = book::Game(start);
    for (const book::UnresolvedMove unresolved_move : text.moves) {
        const book::Move move = resolve_move(stored_game.game.position(), unresolved_move);
        if (!move) break;
        stored_game.game.play(move);
    }
    stored_game.is_truncated = stored_game.game.moves().size() < text.moves.size();
    return stored_game;
}

}  // namespace

void make_game_record(const PgnGame& game, const book::Position& start, book::GameRecord& record) {
    constexpr int kMaxElo = 1'000'000;
    const Tags& tags = game.tags;
    const auto get_elo = [&](Tag tag) { return std::clamp(tags.get_number(tag).value_or(0), 0, kMaxElo); };
    const DateRange date = get_date(tags).value_or(DateRange{0, 0});
    const std::optional<Speed> speed = get_speed(game);
    record.attributes = {.elos = {get_elo(Tag::white_elo), get_elo(Tag::black_elo)},
                         .first_day = date.first,
                         .last_day = date.last,
                         .ply_count = static_cast<std::int32_t>(game.moves.size()),
                         .result = game.result,
                         .variant = start.variant(),
                         .speed = static_cast<std::uint8_t>(speed ? 1 + book::index(*speed) : 0),
                         .termination = static_cast<std::uint8_t>(get_termination(game))};
    record.players = {tags.get_text(Tag::white), tags.get_text(Tag::black)};
    record.time_control = trim_whitespace(tags.raw(Tag::time_control));
    copy_tag_section(game, record.text.tags);
    record.text.moves.assign(game.moves.begin(), game.moves.end());
}

void read_stored_games(book::Store& store, std::span<const book::GameId> ids,
                       const std::function<void(const StoredGame&)>& visit) {
    // A block is decompressed once for all its games in a batch.
    constexpr std::size_t kBatchSize = 1 << 15;
    struct EncodedGame {
        book::GameText text;
        book::Result result;
    };
    const book::Snapshot snapshot(store);
    for (const auto batch : ids | std::views::chunk(kBatchSize)) {
        std::map<book::GameId, std::optional<EncodedGame>> games;
        for (const book::GameId id : batch) games.try_emplace(id);
        std::optional<std::uint32_t> block_number;
        book::AttributeBlock attributes;
        std::vector<book::GameText> texts;
        for (auto& [id, game] : games) {
            if (std::exchange(block_number, id / book::kGamesPerBlock) != id / book::kGamesPerBlock) {
                attributes = read_attribute_block(store, id / book::kGamesPerBlock);
                texts = read_text_block(store, id / book::kGamesPerBlock);
            }
            const std::size_t row_index = id % book::kGamesPerBlock;
            if (row_index < std::min(texts.size(), attributes.rows.size()))
                game = {std::move(texts[row_index]), attributes.rows[row_index].attributes.result};
        }
        for (const book::GameId id : batch) {
            if (const std::optional<EncodedGame>& game = games.at(id))
                visit(restore_game(game->text, game->result));
        }
    }
}

}  // namespace formats
