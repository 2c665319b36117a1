#include "formats/polyglot/writer.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "formats/export/move_weights.hpp"
#include "formats/parallel/pipeline.hpp"

namespace formats {

/// The state of one thread.
class PolyglotEncoder {
public:
    explicit PolyglotEncoder(const ExportOptions& options) : weigher_(options) {}

    /// Appends the entries of one position to `out`.
    [[gnu::always_inline]] void encode(book::Key key, book::MoveEntryView stored,
                                       MoveWeigher::LearningView learning, std::string& out) {
        const std::span<const book::PolyglotEntry> entries = weigher_.compute_weights(key, stored, learning);
        if (entries.empty()) return;
        ++position_count_;
        move_count_ += entries.size();
        for (const book::PolyglotEntry& entry : entries)
            out.append(entry.to_bytes().data(), sizeof(book::PolyglotEntry::Bytes));
    }

    void add_counts_to(ExportCounts& counts) const noexcept {
        counts.position_count += position_count_;
        counts.move_count += move_count_;
        for (std::size_t i = 0; i < counts.omissions.size(); ++i)
            counts.omissions[i] += weigher_.omissions()[i];
    }

private:
    MoveWeigher weigher_;
    std::uint64_t position_count_ = 0;
    std::uint64_t move_count_ = 0;
};

namespace {

constexpr std::size_t kPolyglotBatchBytes = std::size_t{128} << 10;

/// The fast path for one book without learning, whose pages can be passed to other threads undecoded.
ExportCounts write_polyglot_in_parallel(book::Store& store, const ExportOptions& options, ByteSink& out) {
    struct Job {
        book::RecordBatch<book::Table::moves> batch;
        std::string bytes;
    };
    PolyglotBatchEncoder encoder(options);
    book::Cursor<book::Table::moves> pages(store);
    run_pipeline<Job>([&](Job& job) { return pages.read_batch(job.batch, kPolyglotBatchBytes); },
                      [&](Job& job) { encoder.encode(job.batch, job.bytes); },
                      [&](const Job& job) { out.write(job.bytes); });
    return encoder.get_counts();
}

}  // namespace

struct PolyglotBatchEncoder::Encoders {
    explicit Encoders(const ExportOptions& options)
        : by_thread([&options] { return PolyglotEncoder(options); }) {}

    tbb::enumerable_thread_specific<PolyglotEncoder> by_thread;
};

PolyglotBatchEncoder::PolyglotBatchEncoder(const ExportOptions& options)
    : encoders_(std::make_unique<Encoders>(options)) {}

PolyglotBatchEncoder::~PolyglotBatchEncoder() = default;

void PolyglotBatchEncoder::encode(const book::RecordBatch<book::Table::moves>& batch, std::string& bytes) {
    PolyglotEncoder& encoder = encoders_->by_thread.local();
    bytes.clear();
    for (book::BatchCursor cursor(batch); cursor.next();)
        encoder.encode(cursor.key(), cursor.records(), {}, bytes);
}

ExportCounts PolyglotBatchEncoder::get_counts() const {
    ExportCounts counts;
    for (const PolyglotEncoder& encoder : encoders_->by_thread) encoder.add_counts_to(counts);
    return counts;
}

ExportCounts write_polyglot(book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out) {
    const book::LayeredBook::ReadScope read_scope(layered_book);
    if (layered_book.layers().size() == 1 && layered_book.top().is_empty(book::Table::learning))
        return write_polyglot_in_parallel(layered_book.top(), options, out);
    std::string buffer;
    PolyglotEncoder encoder(options);
    for (book::LayeredCursor cursor(layered_book); cursor.next();) {
        encoder.encode(cursor.key(), cursor.entries(), cursor.learning(), buffer);
        if (buffer.size() >= kPolyglotBatchBytes) {
            out.write(buffer);
            buffer.clear();
        }
    }
    out.write(buffer);
    ExportCounts counts;
    encoder.add_counts_to(counts);
    return counts;
}

}  // namespace formats
