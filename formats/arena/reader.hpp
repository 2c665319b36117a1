#pragma once

#include "formats/import/converted_book.hpp"
#include "formats/io/input.hpp"

namespace formats {

/// Reads an Arena book of either layout into memory. Throws `book::Error` if it is truncated, corrupt or in
/// another format.
ConvertedBook read_arena(const Input& input, const ConversionOptions& options);

}  // namespace formats
