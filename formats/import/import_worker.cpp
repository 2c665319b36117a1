#include "formats/import/import_worker.hpp"

#include <algorithm>
#include <array>

#include "book/error.hpp"
#include "formats/split/split_file.hpp"
#include "formats/stored_games/stored_game.hpp"

namespace formats {

using book::Color;

GameCounts ImportWorker::count_games(const Chunk& chunk, std::vector<ParseError>& parse_errors) {
    GameCounts counts;
    selector_.for_each_selected_game(chunk, options_->filter, header_, counts, parse_errors,
                                     [&](const PgnGame& game) {
                                         return count_accepted_game(
                                             counts,
                                             [&](book::Position& position, auto visit) {
                                                 return replay_main_line(game, position, line_.size(), visit);
                                             },
                                             [&] { make_game_record(game, header_.start, record_); });
                                     });
    return counts;
}

GameCounts ImportWorker::count_encoded_games(std::string_view block) {
    GameCounts counts;
    std::vector<book::Move> moves;
    for (book::ByteReader in(block); !in.at_end();) {
        decode_game(in, header_, moves);
        if (game_output_) read_game_record(in, record_);
        count_accepted_game(
            counts,
            [&](book::Position& position, auto visit) {
                for (const book::Move move : moves) {
                    if (moves.size() > line_.size() || !position.is_legal(move))
                        throw book::Error(book::ErrorCode::bad_input,
                                          "a split file contains an invalid game");
                    visit(position, move);
                    position.play(move);
                }
                return std::optional<ParseError>();
            },
            [] {});
    }
    return counts;
}

template <class Visit>
void ImportWorker::for_each_new_move(ColorMask sides, const DuplicateGameIndex::PlyLimits& stored_limits,
                                     std::size_t length, Visit visit) const {
    for (const Color side : {Color::white, Color::black}) {
        if ((sides & to_color_mask(side)) == 0) continue;
        for (std::size_t ply = side == header_.start.side_to_move() ? 0 : 1; ply < length; ply += 2) {
            if (ply >= stored_limits[book::index(side)] && !line_[ply].is_repeated) visit(ply, side);
        }
    }
}

template <class Replay, class FillRecord>
std::optional<ParseError> ImportWorker::count_accepted_game(GameCounts& counts, Replay replay,
                                                            FillRecord fill_record) {
    /// Up to this ply, most moves are shared by many games.
    constexpr std::size_t kFrequentPlyCount = 10;

    const GameIdentity& identity = header_.identity;
    const book::Position& start = header_.start;
    ColorMask sides = header_.sides;
    DuplicateGameIndex::PlyLimits stored_limits{};
    if (!options_->keep_duplicates) {
        stored_limits = duplicate_index_->get_stored_limits(identity);
        for (const Color side : {Color::white, Color::black}) {
            if (stored_limits[book::index(side)] >= std::min(line_.size(), header_.ply_count))
                sides &= ~to_color_mask(side);
        }
        if (duplicate_index_->get_unclaimed_sides(identity, sides) == 0) {
            ++counts.duplicates;
            return std::nullopt;
        }
    }

    const auto make_record = [&, result = header_.result](std::size_t ply, Color side) {
        const auto one_game = MoveCountRecord::kOneGame + book::index(outcome_for(side, result));
        return MoveCountRecord{line_[ply].key, line_[ply].move, static_cast<std::uint16_t>(one_game)};
    };
    std::size_t length = 0;
    book::Position position = start;
    std::optional<ParseError> parse_error =
        replay(position, [&](const book::Position& current, book::Move move) {
            const std::size_t ply = length++;
            line_[ply].key = current.key();
            line_[ply].move = move;
            ply < kFrequentPlyCount
                ? spill_buffer_.prefetch_frequent(make_record(ply, current.side_to_move()))
                : spill_buffer_.prefetch(current.key());
        });
    if (parse_error) return parse_error;
    mark_repeated_moves(length);

    // Another thread may have claimed the game since the check above.
    const std::optional<book::UnfinishedGame> unfinished = get_unfinished_game(length);
    const ColorMask unclaimed_sides =
        duplicate_index_->claim(identity, sides, unfinished ? &*unfinished : nullptr);
    if (!options_->keep_duplicates) sides = unclaimed_sides;
    ++(sides == 0 ? counts.duplicates : counts.counted);
    for_each_new_move(sides, stored_limits, length, [&](std::size_t ply, Color side) {
        const MoveCountRecord record = make_record(ply, side);
        ply < kFrequentPlyCount ? spill_buffer_.add_frequent(record) : spill_buffer_.add(record);
    });
    spill_buffer_.spill_if_needed();
    if (game_output_ && sides != 0) {
        fill_record();
        store_game(sides, stored_limits, length);
    }
    if (header_.has_fen) add_root(start);
    return std::nullopt;
}

void ImportWorker::mark_repeated_moves(std::size_t length) {
    // A bitmap of the keys so far spares nearly every move the search.
    constexpr unsigned kBitmapBits = 12;
    std::array<std::uint64_t, (1U << kBitmapBits) / 64> bitmap{};
    const std::span<PlayedMove> line = std::span(line_).first(length);
    for (std::size_t ply = 0; ply < length; ++ply) {
        PlayedMove& played = line[ply];
        std::uint64_t& word = bitmap[played.key / 64 % bitmap.size()];
        const std::uint64_t mask = std::uint64_t{1} << played.key % 64;
        played.is_repeated =
            (word & mask) != 0 && std::ranges::any_of(line.first(ply), [&](const PlayedMove& earlier) {
                return earlier.key == played.key && earlier.move == played.move;
            });
        word |= mask;
    }
}

void ImportWorker::store_game(ColorMask sides, const DuplicateGameIndex::PlyLimits& stored_limits,
                              std::size_t length) {
    const ColorMask stored_sides = (stored_limits[0] > 0 ? 1U : 0U) | (stored_limits[1] > 0 ? 2U : 0U);
    record_.attributes.counted_sides = static_cast<std::uint8_t>(sides);
    record_.attributes.extended_sides = static_cast<std::uint8_t>(sides & stored_sides);
    const bool can_be_superseded = header_.unfinished_ply_count && !options_->keep_duplicates;
    record_.unfinished_fingerprint = can_be_superseded ? header_.identity.fingerprint : 0;
    PartitionedSpillBuffer<book::Posting>& postings = game_output_->postings;
    for (const PlayedMove& played : std::span(line_).first(length))
        postings.prefetch(make_move_key(played.key, played.move));
    const book::GameId id = game_output_->blocks.add(record_);
    for_each_new_move(sides, stored_limits, length, [&](std::size_t ply, Color side) {
        postings.add({make_move_key(line_[ply].key, line_[ply].move) + book::index(side), id});
    });
    postings.spill_if_needed();
}

std::optional<book::UnfinishedGame> ImportWorker::get_unfinished_game(std::size_t length) const {
    if (!header_.unfinished_ply_count) return std::nullopt;
    book::UnfinishedGame game{header_.result, *header_.unfinished_ply_count,
                              header_.has_fen ? header_.start.fen() : std::string()};
    for (const PlayedMove& played : std::span(line_).first(length)) game.moves.push_back(played.move);
    return game;
}

void ImportWorker::add_root(const book::Position& start) {
    if (start.key() == book::Position().key()) return;
    // FENs of one position differ in their counters. Keeping the minimum is independent of game order.
    const std::string fen = start.fen();
    std::string& stored_fen = roots_.try_emplace(start.key(), fen).first->second;
    stored_fen = std::min(stored_fen, fen);
}

}  // namespace formats
