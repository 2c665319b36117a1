#pragma once

// The export output of `export`, `import --export` and `merge`.

#include "operations/export_book.hpp"

namespace bookctl {

/// Prints to stderr why an export is empty or a suite has fewer lines than requested, if either is the case.
void print_export_warnings(const ExportBookResult& result, const std::filesystem::path& target);

void print_export_summary(const ExportBookResult& result, const std::filesystem::path& target);

}  // namespace bookctl
