#pragma once

#include "formats/export/export_counts.hpp"
#include "formats/export/export_options.hpp"
#include "formats/io/byte_sink.hpp"
#include "selection/layered_book.hpp"

namespace formats {

enum class TableFormat : std::uint8_t { csv, json_lines };

/// Writes one row per move. Rows of unreachable positions have a key but no FEN or SAN.
ExportCounts write_table(book::LayeredBook& layered_book, const ExportOptions& options, TableFormat format,
                         ByteSink& out);

}  // namespace formats
