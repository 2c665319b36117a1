#pragma once

#include <span>

#include "formats/import/spill_buffer.hpp"
#include "formats/parallel/pipeline.hpp"
#include "storage/page_batch.hpp"
#include "storage/transaction.hpp"

namespace formats {

/// Merges records into `kTable`. `compute(index, batch)` runs on any thread, and replaces `batch` by the
/// records of `ranges[index]`. `on_written(index)` is called in order. If the table is empty, the threads
/// also build its pages. Precondition: `ranges` are consecutive from key 0.
template <book::Table kTable, class Compute, class OnWritten>
void write_key_ranges(book::Transaction& transaction, std::span<const KeyRange> ranges, Compute compute,
                      OnWritten on_written) {
    struct Batches {
        book::RecordBatch<kTable> records;
        book::PageBatch pages;
    };
    const bool can_append = transaction.can_append(kTable);
    run_indexed_pipeline<Batches>(
        ranges.size(),
        [&](std::size_t index, Batches& batches) {
            compute(index, batches.records);
            if (can_append) batches.pages.assign(batches.records, ranges[index].first, ranges[index].last);
        },
        [&](std::size_t index, const Batches& batches) {
            can_append ? transaction.append(batches.pages) : transaction.merge(batches.records);
            on_written(index);
        });
}

}  // namespace formats
