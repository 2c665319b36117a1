#pragma once

#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "formats/io/byte_sink.hpp"

namespace formats {

/// Writes the qualifying moves that are reachable from the standard starting position as an Arena book of at
/// most `options.max_bytes`, the most probable lines first.
ExportCounts write_arena(book::LayeredBook& layered_book, const ExportOptions& options, ByteSink& out);

}  // namespace formats
