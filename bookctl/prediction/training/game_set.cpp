#include "prediction/training/game_set.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <unordered_map>

#include "formats/import/game_selector.hpp"
#include "formats/parallel/thread_limit.hpp"
#include "formats/pgn/parallel_reader.hpp"

namespace bookctl::prediction {
namespace {

/// One step of a 64-bit multiplicative hash.
constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) noexcept {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

struct ParsedGame {
    std::uint64_t fingerprint;
    formats::ColorMask sides;
    std::array<std::uint16_t, 2> elos;
    formats::MainLine line;
};

struct ParsedChunk {
    std::vector<ParsedGame> games;
    formats::GameCounts counts;
};

std::optional<formats::ParseError> parse_game(const formats::PgnGame& game, const formats::GameHeader& header,
                                              int max_plies, ParsedChunk& parsed) {
    formats::MainLine line;
    if (auto error = read_main_line(game, static_cast<std::size_t>(max_plies), line)) return error;
    const auto get_elo = [&](formats::Tag tag) {
        const int elo = game.tags.get_number(tag).value_or(0);
        return static_cast<std::uint16_t>(elo < 0 || elo > EloRange::kMaxElo ? 0 : elo);
    };
    parsed.games.push_back({header.identity.fingerprint,
                            header.sides,
                            {get_elo(formats::Tag::white_elo), get_elo(formats::Tag::black_elo)},
                            std::move(line)});
    return std::nullopt;
}

/// Appends `game` unless it has no move of `sides`.
void append_game(GameSet& set, const ParsedGame& game, formats::ColorMask sides) {
    const auto& [start, moves] = game.line;
    const bool is_first_move_selected = (sides & formats::to_color_mask(start.side_to_move())) != 0;
    if (moves.size() < (is_first_move_selected ? 1U : 2U)) return;
    const bool has_standard_start = start.key() == set.starts.front().key() && start.ply() == 0 &&
                                    start.variant() == book::Variant::standard;
    if (!has_standard_start) set.starts.push_back(start);
    set.games.push_back(
        {.first_move_index = set.moves.size(),
         .start_index = static_cast<std::uint32_t>(has_standard_start ? 0 : set.starts.size() - 1),
         .ply_count = static_cast<std::uint16_t>(moves.size()),
         .elos = game.elos,
         .sides = static_cast<std::uint8_t>(sides)});
    set.moves.append_range(moves);
}

}  // namespace

Context GameSet::replay(const Game& game, std::size_t ply) const noexcept {
    Context context{.position = starts[game.start_index]};
    for (const book::Move move : get_moves(game).first(ply)) context.play(move);
    const auto get_elo = [&](book::Color side) {
        const int elo = game.elos[index(side)];
        return elo == 0 ? std::nullopt : std::optional(elo);
    };
    context.elos = {get_elo(context.position.side_to_move()), get_elo(~context.position.side_to_move())};
    return context;
}

EloRange GameSet::compute_elo_range() const {
    std::vector<std::uint16_t> elos;
    for (const Game& game : games) {
        for (const book::Color side : {book::Color::white, book::Color::black}) {
            if ((game.sides & formats::to_color_mask(side)) != 0 && game.elos[index(side)] != 0)
                elos.push_back(game.elos[index(side)]);
        }
    }
    if (elos.empty()) return {};
    std::ranges::sort(elos);
    return {elos[elos.size() / 100], elos[elos.size() / 2], elos[elos.size() - 1 - elos.size() / 100]};
}

std::uint64_t GameSet::compute_line_hash(const Game& game) const noexcept {
    std::uint64_t hash = starts[game.start_index].key();
    for (const book::Move move : get_moves(game)) hash = mix_hash(hash, move.code());
    return hash;
}

std::uint64_t GameSet::compute_checksum() const noexcept {
    std::uint64_t hash = 0;
    for (const Game& game : games) {
        hash = mix_hash(hash, compute_line_hash(game));
        hash = mix_hash(hash,
                        std::uint64_t{game.sides} << 32 | std::uint64_t{game.elos[0]} << 16 | game.elos[1]);
    }
    return hash;
}

GameSet read_game_set(const formats::InputList& inputs, const formats::ImportOptions& options) {
    GameSet set;
    tbb::enumerable_thread_specific<formats::GameSelector> selectors;
    const auto parse = [&](const formats::Chunk& chunk, ParsedChunk& parsed,
                           std::vector<formats::ParseError>& errors) {
        parsed = {};
        formats::GameHeader header;
        selectors.local().for_each_selected_game(
            chunk, options.filter, header, parsed.counts, errors,
            [&](const formats::PgnGame& game) { return parse_game(game, header, options.plies, parsed); });
    };
    std::unordered_map<std::uint64_t, formats::ColorMask> sides_by_fingerprint;
    const auto collect = [&](const ParsedChunk& parsed, std::uint64_t done, std::uint64_t total) {
        set.counts += parsed.counts;
        for (const ParsedGame& game : parsed.games) {
            formats::ColorMask& used_sides = sides_by_fingerprint[game.fingerprint];
            const formats::ColorMask sides = options.keep_duplicates ? game.sides : game.sides & ~used_sides;
            used_sides |= sides;
            ++(sides == 0 ? set.counts.duplicates : set.counts.counted);
            if (sides != 0) append_game(set, game, sides);
        }
        if (options.on_progress)
            options.on_progress(
                {formats::ImportProgress::Phase::reading, done, total, set.counts.get_total_count()});
    };
    formats::run_with_thread_limit(options.threads, [&] {
        formats::read_in_parallel<ParsedChunk>(inputs, options.strict, options.on_diagnostic, parse, collect);
    });
    if (set.games.empty()) {
        throw book::Error(book::ErrorCode::bad_input,
                          "no usable game in the input" + set.counts.filter_report.format_error_suffix());
    }
    return set;
}

}  // namespace bookctl::prediction
