#include "formats/polyglot/reader.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/key_sort.hpp"
#include "book/error.hpp"
#include "formats/io/input_reader.hpp"
#include "selection/king_step.hpp"
#include "storage/polyglot_entry.hpp"

namespace formats {
namespace {

using book::PolyglotEntry;

/// Returns whether most of the moves that may be castling are king steps.
bool uses_king_steps(std::span<const PolyglotEntry> entries) {
    std::int64_t balance = 0;
    for (const PolyglotEntry& entry : entries) {
        const book::Move move = entry.move;
        if (file_of(move.from()) != 4 || rank_of(move.from()) % 7 != 0) continue;
        if (book::king_step_to_castling(move)) ++balance;
        if (rank_of(move.to()) == rank_of(move.from()) && file_of(move.to()) % 7 == 0) --balance;
    }
    return balance > 0;
}

/// Converts the king steps in the positions that the starting position leads to, so that traversals continue
/// after them. The others are converted when their position is looked up. Precondition: `entries` is sorted
/// by key.
void convert_king_steps(std::vector<PolyglotEntry>& entries) {
    std::vector<bool> is_visited(entries.size());
    for (std::vector<book::Position> pending(1); !pending.empty();) {
        const book::Position position = pending.back();
        pending.pop_back();
        for (PolyglotEntry& entry :
             std::ranges::equal_range(entries, position.key(), {}, &PolyglotEntry::key)) {
            const auto entry_index = static_cast<std::size_t>(&entry - entries.data());
            if (is_visited[entry_index]) break;
            is_visited[entry_index] = true;
            entry.move = normalize_castling(position, entry.move);
            if (position.is_legal(entry.move)) pending.push_back(position.after(entry.move));
        }
    }
}

book::WeightedMoves parse_polyglot(std::string_view bytes, const std::string& name) {
    book::WeightedMoves moves;
    moves.entries.reserve(bytes.size() / sizeof(PolyglotEntry::Bytes));
    decode_polyglot_records(bytes, moves);
    if (const std::optional<book::Error> error = find_polyglot_error(moves, bytes.size(), name))
        throw book::Error(book::ErrorCode::bad_input, error->what());
    return moves;
}

}  // namespace

ConvertedBook read_polyglot(const Input& input, const ConversionOptions& /*options*/) {
    book::WeightedMoves moves = parse_polyglot(read_file(input), input.name());
    if (!std::ranges::is_sorted(moves.entries, {}, &PolyglotEntry::key)) book::sort_by_key(moves.entries);
    if (uses_king_steps(moves.entries)) convert_king_steps(moves.entries);
    MoveBatch batch;
    batch.reserve(moves.entries.size() * sizeof(PolyglotEntry::Bytes));
    const std::uint64_t move_count = rate_by_weights(moves.entries, batch);
    return {.read_batches = ConvertedBook::make_batch_reader(std::move(batch)),
            .move_count = move_count,
            .invalid_record_count = moves.invalid_record_count};
}

}  // namespace formats
