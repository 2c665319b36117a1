#pragma once

#include "formats/import/converted_book.hpp"
#include "formats/io/input.hpp"

namespace formats {

/// Reads a Polyglot book into memory. Throws `book::Error` if it is truncated or in another format.
ConvertedBook read_polyglot(const Input& input, const ConversionOptions& options);

}  // namespace formats
