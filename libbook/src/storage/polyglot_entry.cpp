#include "storage/polyglot_entry.hpp"

#include <algorithm>
#include <cmath>

namespace book {
namespace {

/// Returns whether `move` is geometrically possible for some piece.
bool is_possible_move(Move move) noexcept {
    const int files = std::abs(file_of(move.from()) - file_of(move.to()));
    const int ranks = std::abs(rank_of(move.from()) - rank_of(move.to()));
    if (move != Move(move.from(), move.to()))
        return move.promotion() != Piece::none && files <= 1 && ranks == 1 && rank_of(move.to()) % 7 == 0;
    return files + ranks > 0 && (files == 0 || ranks == 0 || files == ranks || files * ranks == 2);
}

}  // namespace

Rating weight_to_rating(double weight, double max_weight) noexcept {
    if (weight == 0) return {};
    const double hundredths = 700 * std::sqrt(weight / max_weight);
    return Rating::from_hundredths(std::max(1, static_cast<int>(std::lround(hundredths))));
}

void decode_polyglot_records(std::string_view bytes, WeightedMoves& moves) {
    constexpr std::size_t kSize = sizeof(PolyglotEntry::Bytes);
    for (std::size_t offset = 0; offset + kSize <= bytes.size(); offset += kSize) {
        const PolyglotEntry entry = PolyglotEntry::from_bytes(bytes.data() + offset);
        if (entry.key == 0 || !entry.move) continue;
        if (is_possible_move(entry.move)) {
            moves.entries.push_back(entry);
        } else {
            ++moves.invalid_record_count;
        }
    }
}

std::optional<Error> find_polyglot_error(const WeightedMoves& moves, std::uint64_t file_size,
                                         const std::string& name) {
    // About one random record in thirty is a possible move.
    if (moves.invalid_record_count > moves.entries.size()) {
        return Error(ErrorCode::not_a_book,
                     name + " is not a Polyglot book: most of its records are not chess moves");
    }
    if (file_size % sizeof(PolyglotEntry::Bytes) != 0) {
        return Error(ErrorCode::damaged, name + " is truncated, or not a Polyglot book: its " +
                                             std::to_string(file_size) +
                                             " bytes are not a whole number of 16-byte records");
    }
    if (moves.entries.empty()) return Error(ErrorCode::not_a_book, name + " contains no moves");
    return std::nullopt;
}

std::uint64_t rate_by_weights(std::span<const PolyglotEntry> entries, RecordBatch<Table::moves>& batch) {
    struct MoveWeight {
        Move move;
        double sum = 0;
    };
    std::uint64_t move_count = 0;
    std::vector<MoveWeight> weights;
    std::vector<MoveEntry> rated;
    for (auto entry = entries.begin(); entry != entries.end();) {
        const Key key = entry->key;
        weights.clear();
        for (; entry != entries.end() && entry->key == key; ++entry)
            find_or_insert_move(weights, entry->move).sum += entry->weight;
        const double max_weight = std::ranges::max(weights, {}, &MoveWeight::sum).sum;
        rated.assign(weights.size(), {});
        for (std::size_t i = 0; i < weights.size(); ++i) {
            rated[i].move = weights[i].move;
            rated[i].ratings.set(Source::book, weight_to_rating(weights[i].sum, max_weight));
        }
        batch.add(key, rated);
        move_count += rated.size();
    }
    return move_count;
}

}  // namespace book
