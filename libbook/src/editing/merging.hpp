#pragma once

#include <cassert>

#include "book/error.hpp"
#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace book {

/// One of `count` equal ranges of keys. Partitions can be merged in parallel, and the results are disjoint.
struct KeyPartition {
    std::uint32_t index = 0;  ///< From 0 to `count - 1`.
    std::uint32_t count = 1;

    /// The lowest key of the range.
    [[nodiscard]] Key first() const noexcept {
        assert(index < count);
        return ~Key{0} / count * index;
    }
    /// The highest key of the range.
    [[nodiscard]] Key last() const noexcept {
        return index + 1 == count ? ~Key{0} : KeyPartition{index + 1, count}.first() - 1;
    }
};

struct MergeOptions {
    /// Flattens the books as layers instead of summing them.
    bool over = false;
    /// Sums the books even if they share games.
    bool keep_duplicates = false;
    /// Merges only the positions and games in this range. Incompatible with `over` and with learned games.
    KeyPartition partition{};
};

/// The inputs of a merge contain the same games, which a sum would count twice.
class SharedGamesError : public Error {
public:
    explicit SharedGamesError(std::uint64_t game_count);
};

/// Replaces the contents of `output`, except for its learned games, with the merged layers of `inputs`.
/// `transaction` must be on the top layer of `output`. Counts are summed; of two ratings from one source, the
/// earlier book's is kept. The settings of the first book override those of `output`. The learned games of
/// `output` are replayed on the new bases, followed by those of the first book and, unless `options.over`, of
/// the others. Throws `Error` if the books share games or `options` are incompatible.
void merge_books(Transaction& transaction, LayeredBook& output, LayeredBook& inputs,
                 const MergeOptions& options);

/// Like `merge_books`, for one input that consists of `moves`.
void replace_with_moves(Transaction& transaction, LayeredBook& output,
                        const RecordBatch<Table::moves>& moves);

}  // namespace book
