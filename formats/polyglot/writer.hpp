#pragma once

#include <memory>

#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "formats/io/byte_sink.hpp"
#include "storage/record_batch.hpp"

namespace formats {

/// Converts batches of a book without learning to Polyglot entries.
class PolyglotBatchEncoder {
public:
    /// `options` must outlive this object.
    explicit PolyglotBatchEncoder(const ExportOptions& options);
    PolyglotBatchEncoder(const PolyglotBatchEncoder&) = delete;
    PolyglotBatchEncoder& operator=(const PolyglotBatchEncoder&) = delete;
    ~PolyglotBatchEncoder();

    /// Replaces `bytes` by the entries of `batch`. Thread-safe.
    void encode(const book::RecordBatch<book::Table::moves>& batch, std::string& bytes);
    /// Returns the totals of all calls of `encode`, which must have returned.
    [[nodiscard]] ExportCounts get_counts() const;

private:
    struct Encoders;

    std::unique_ptr<Encoders> encoders_;
};

/// Writes the qualifying moves as a Polyglot book, sorted by key, with weights from 1 to 65,535.
ExportCounts write_polyglot(book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out);

}  // namespace formats
