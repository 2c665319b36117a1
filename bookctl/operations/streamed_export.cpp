#include "operations/streamed_export.hpp"

namespace bookctl {

bool StreamedExport::is_supported(const ExportBookOptions& options) {
    return get_export_format(options).write_book == formats::write_polyglot && options.sink == nullptr &&
           !options.on_progress && options.games.filter.accepts_all_games();
}

StreamedExport::StreamedExport(const ExportBookOptions& options)
    : options_(&options),
      writer_options_{.settings = book::ResolvedSettings(options.settings),
                      .weights = options.weights,
                      .min_games = options.min_games},
      encoder_(writer_options_) {}

void StreamedExport::encode(const book::RecordBatch<book::Table::moves>& batch, std::string& bytes) {
    encoder_.encode(batch, bytes);
}

void StreamedExport::write(std::string_view bytes) {
    if (write_error_ || bytes.empty()) return;
    try {
        if (!file_) file_.emplace(options_->target);
        file_->write(bytes);
    } catch (...) {
        write_error_ = std::current_exception();
        file_.reset();  // Leaves the disk space to the book.
    }
}

std::optional<ExportBookResult> StreamedExport::commit() {
    if (write_error_) std::rethrow_exception(write_error_);
    if (!file_) return std::nullopt;
    check_export_target(*options_);
    file_->commit();
    return ExportBookResult{.format = &get_export_format(*options_),
                            .counts = encoder_.get_counts(),
                            .min_rating = writer_options_.settings.min_rating};
}

}  // namespace bookctl
