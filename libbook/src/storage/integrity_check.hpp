#pragma once

#include "storage/store.hpp"

namespace book {

/// Checks the file structure, page checksums, records and counters. Returns one message for each distinct
/// problem, and none for a valid book. Throws `Error` only on an I/O failure.
std::vector<std::string> check_integrity(Store& store);

}  // namespace book
