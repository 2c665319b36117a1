#pragma once

#include "storage/page_table.hpp"

namespace book {

/// Throws `Error` unless the keys of `page` ascend within its range and each value is valid for `table`.
void validate_page(Table table, const Page& page);

}  // namespace book
