#pragma once

// The interface between the readers of external books and the code that stores their moves.

#include <filesystem>
#include <functional>

#include "storage/record_batch.hpp"

namespace formats {

struct ConversionOptions {
    std::size_t memory = std::size_t{256} << 20;  ///< The limit for a reader that streams its input.
    std::filesystem::path temporary_directory{};  ///< Empty for that of the system.
    /// Optional. Receives the input bytes that are read, and their total or 0. An exception aborts reading.
    std::function<void(std::uint64_t done, std::uint64_t total)> on_progress{};
};

using MoveBatch = book::RecordBatch<book::Table::moves>;
using AnnotationBatch = book::RecordBatch<book::Table::comments>;

/// A validated external book, as moves and annotations with the source `book`.
struct ConvertedBook {
    using BatchHandler = std::function<void(const MoveBatch&, const AnnotationBatch&)>;

    /// Passes all positions to the handler, in ascending order of keys. It can be called repeatedly.
    std::function<void(const BatchHandler&)> read_batches;
    std::uint64_t move_count = 0;
    std::uint64_t invalid_record_count = 0;  ///< Records that do not encode a chess move or position.
    /// The ratings encode weights, which the mode `polyglot` restores. Otherwise they suit the default mode.
    bool has_weights = true;

    /// Returns a `read_batches` that passes `moves` as the only batch.
    static auto make_batch_reader(MoveBatch moves) {
        return [batch = std::move(moves)](const BatchHandler& handler) { handler(batch, {}); };
    }
};

}  // namespace formats
