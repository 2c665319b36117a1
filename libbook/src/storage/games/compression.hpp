#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace book {

/// Appends the length of a zstd frame of `bytes`, and the frame, to `out`.
void write_compressed(ByteWriter& out, std::string_view bytes);
/// The inverse of `write_compressed`. Throws `Error` if the input is corrupt.
std::string read_compressed(ByteReader& in);

}  // namespace book
