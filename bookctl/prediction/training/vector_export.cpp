#include "prediction/training/vector_export.hpp"

#include <fmt/format.h>

#include "base/bytes.hpp"
#include "book/chess/notation.hpp"
#include "formats/parallel/pipeline.hpp"
#include "formats/parallel/thread_limit.hpp"
#include "formats/suite/epd.hpp"
#include "prediction/features/board.hpp"

namespace bookctl::prediction {
namespace {

/// Calls `encode(context, move, bytes)` for each selected move in parallel, and writes the bytes in order.
template <class Encode>
void write_records(const GameSet& set, formats::ByteSink& out, int thread_count, Encode encode) {
    constexpr std::size_t kGamesPerJob = 64;
    formats::run_with_thread_limit(thread_count, [&] {
        formats::run_indexed_pipeline<book::ByteWriter>(
            (set.games.size() + kGamesPerJob - 1) / kGamesPerJob,
            [&](std::size_t job_index, book::ByteWriter& bytes) {
                bytes.truncate();
                const std::span games = std::span(set.games).subspan(job_index * kGamesPerJob);
                for (const GameSet::Game& game : games.first(std::min(games.size(), kGamesPerJob))) {
                    set.for_each_selected_move(game, [&](const Context& context, std::size_t ply) {
                        encode(context, set.get_moves(game)[ply], bytes);
                    });
                }
            },
            [&](std::size_t /*job_index*/, const book::ByteWriter& bytes) { out.write(bytes.view()); });
    });
}

std::uint64_t count_selected_moves(const GameSet& set) noexcept {
    std::uint64_t count = 0;
    for (const GameSet::Game& game : set.games) {
        const book::Color first_side = set.starts[game.start_index].side_to_move();
        if ((game.sides & formats::to_color_mask(first_side)) != 0) count += (game.ply_count + 1U) / 2;
        if ((game.sides & formats::to_color_mask(~first_side)) != 0) count += game.ply_count / 2U;
    }
    return count;
}

/// Returns the header of version 1.0 of NumPy's format, for the records of `encode_npy_record`.
std::string make_npy_header(std::uint64_t record_count) {
    using namespace std::string_view_literals;
    constexpr std::string_view kMagic = "\x93NUMPY\x01\x00"sv;
    constexpr std::size_t kAlignment = 64;
    std::string dictionary = fmt::format(
        "{{'descr': [('board', '|i1', (64,)), ('side', '|u1'), ('castling', '<u8'), ('ply', '<u2'), "
        "('elo', '<u2'), ('opponent_elo', '<u2'), ('last_move', '|u1', (3,)), ('move', '|u1', (3,))], "
        "'fortran_order': False, 'shape': ({},)}}",
        record_count);
    while ((kMagic.size() + 2 + dictionary.size() + 1) % kAlignment != 0) dictionary += ' ';
    book::ByteWriter header;
    header.write_bytes(kMagic);
    header.write_fixed(static_cast<std::uint16_t>(dictionary.size() + 1));
    return fmt::format("{}{}\n", header.view(), dictionary);
}

void encode_npy_record(const Context& context, book::Move played_move, book::ByteWriter& out) {
    const book::Position& position = context.position;
    const auto get_code = [](Piece piece) { return piece == Piece::none ? 0 : static_cast<int>(piece) + 1; };
    char* const board = out.extend(64);
    for_each_square(~Bitboard{0}, [&](Square square) {
        const int code = get_code(position.piece_on(square));
        board[index(square)] =
            static_cast<char>((position.pieces(book::Color::black) & bit(square)) != 0 ? -code : code);
    });
    out.write_fixed(static_cast<std::uint8_t>(position.side_to_move()));
    out.write_fixed(position.castling_rooks());
    for (const int number : {position.ply(), context.elos.own.value_or(0), context.elos.opponent.value_or(0)})
        out.write_fixed(static_cast<std::uint16_t>(number));
    for (const book::Move move : {context.recent_moves.front(), played_move}) {
        out.write_fixed(static_cast<std::uint8_t>(move.from()));
        out.write_fixed(static_cast<std::uint8_t>(move.to()));
        out.write_fixed(static_cast<std::uint8_t>(get_code(move.promotion())));
    }
}

}  // namespace

std::uint64_t write_epd_vectors(const GameSet& games, formats::ByteSink& out, int thread_count) {
    write_records(
        games, out, thread_count, [](const Context& context, book::Move move, book::ByteWriter& bytes) {
            const book::Position& position = context.position;
            bytes.write_bytes(fmt::format("{} fmvn {}; hmvc {}; sm {};\n",
                                          formats::format_epd_position(position), position.move_number(),
                                          position.halfmove_clock(), to_san(position, move)));
        });
    return count_selected_moves(games);
}

std::uint64_t write_npy_vectors(const GameSet& games, formats::ByteSink& out, int thread_count) {
    const std::uint64_t record_count = count_selected_moves(games);
    out.write(make_npy_header(record_count));
    write_records(games, out, thread_count, encode_npy_record);
    return record_count;
}

}  // namespace bookctl::prediction
