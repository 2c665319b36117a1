#pragma once

#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "formats/io/byte_sink.hpp"
#include "selection/layered_book.hpp"

namespace formats {

/// Writes all reachable moves as PGN variations with their base ratings and annotations, in a form that
/// `read_annotations` restores. A large book is split into several games. Unless `options.start` ends in the
/// standard starting position, only that line and the moves after it are written.
ExportCounts write_variations(book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out);

}  // namespace formats
