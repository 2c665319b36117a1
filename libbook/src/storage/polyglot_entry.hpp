#pragma once

// The records of a Polyglot book, and their conversion to rated moves.

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "book/error.hpp"
#include "storage/record_batch.hpp"

namespace book {

/// One record of a Polyglot book: key, move, weight and four unused learning bytes, all big-endian.
struct PolyglotEntry {
    using Bytes = std::array<char, 16>;

    Key key;
    Move move;
    std::uint16_t weight;

    [[nodiscard]] constexpr Bytes to_bytes() const noexcept {
        const std::uint64_t rest = std::uint64_t{move.code()} << 48 | std::uint64_t{weight} << 32;
        Bytes bytes{};
        for (std::size_t i = 0; i < 8; ++i) {
            bytes[i] = static_cast<char>(key >> (56 - 8 * i));
            bytes[8 + i] = static_cast<char>(rest >> (56 - 8 * i));
        }
        return bytes;
    }

    static constexpr PolyglotEntry from_bytes(const char* bytes) noexcept {
        const auto read_big_endian = [&](std::size_t offset, std::size_t size) {
            std::uint64_t value = 0;
#pragma GCC unroll 8
            for (std::size_t i = 0; i < size; ++i)
                value |= std::uint64_t{static_cast<unsigned char>(bytes[offset + i])} << 8 * (size - 1 - i);
            return value;
        };
        return {read_big_endian(0, 8), Move::from_code(static_cast<std::uint16_t>(read_big_endian(8, 2))),
                static_cast<std::uint16_t>(read_big_endian(10, 2))};
    }
};

/// The entries of a Polyglot book, in any order.
struct WeightedMoves {
    std::vector<PolyglotEntry> entries;
    std::uint64_t invalid_record_count = 0;  ///< Records that do not encode a chess move.
};

/// Adds the whole records in `bytes` to `moves`, except for header records and deleted entries.
void decode_polyglot_records(std::string_view bytes, WeightedMoves& moves);

/// Returns an error if the file `name` of `file_size` bytes is foreign or truncated. `moves` are its decoded
/// records, or a sample of them.
std::optional<Error> find_polyglot_error(const WeightedMoves& moves, std::uint64_t file_size,
                                         const std::string& name);

/// Returns the rating whose square is proportional to `weight`, and is 7 for `max_weight`. The modes
/// `polyglot` and `tournament` square it again. Precondition: `weight` is from 0 to `max_weight`.
Rating weight_to_rating(double weight, double max_weight) noexcept;

/// Adds `entries`, which must be sorted by key, to `batch` with ratings that give the ratios of their weights
/// in the mode `polyglot`. Sums the weights of a repeated move. Returns the number of moves added.
std::uint64_t rate_by_weights(std::span<const PolyglotEntry> entries, RecordBatch<Table::moves>& batch);

}  // namespace book
