#pragma once

#include "formats/import/converted_book.hpp"
#include "formats/io/input.hpp"

namespace formats {

/// Reads a ChessBase `.ctg` file in one pass, without its index files. Throws `book::Error` if it is
/// truncated, corrupt or in another format.
ConvertedBook read_ctg(const Input& input, const ConversionOptions& options);

}  // namespace formats
