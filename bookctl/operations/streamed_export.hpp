#pragma once

#include <exception>
#include <optional>

#include "formats/import/import.hpp"
#include "formats/io/output_file.hpp"
#include "formats/polyglot/writer.hpp"
#include "operations/export_book.hpp"

namespace bookctl {

/// The fast path of an import into a new book with a Polyglot export. It encodes the moves while the import
/// writes them, instead of reading the book afterwards.
class StreamedExport final : public formats::MoveStream {
public:
    static bool is_supported(const ExportBookOptions& options);

    /// Precondition: `is_supported(options)`. `options` must outlive this object.
    explicit StreamedExport(const ExportBookOptions& options);

    void encode(const book::RecordBatch<book::Table::moves>& batch, std::string& bytes) override;
    /// An error is deferred to `commit`, so that it does not abort the import.
    void write(std::string_view bytes) override;

    /// Replaces the target like `export_book`. If no move has qualified, does nothing and returns nullopt.
    /// Precondition: `formats::ImportReport::is_move_stream_complete` is set.
    std::optional<ExportBookResult> commit();

private:
    const ExportBookOptions* options_;
    formats::ExportOptions writer_options_;
    formats::PolyglotBatchEncoder encoder_;
    std::optional<formats::OutputFile> file_;  ///< Created by the first write.
    std::exception_ptr write_error_;
};

}  // namespace bookctl
