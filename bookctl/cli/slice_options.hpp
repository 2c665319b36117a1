#pragma once

// The arguments and the output that `merge`, `reduce` and `concatenate` share.

#include "cli/command.hpp"
#include "editing/merging.hpp"

namespace bookctl {

/// Declares `--slice K/N`, with N up to `max_count`.
void declare_slice(OptionRegistry& registry, book::KeyPartition& slice, std::uint32_t max_count,
                   const std::string& help);

/// Prints the size of the new book at `path`, as text or as JSON.
void print_new_book_size(const std::filesystem::path& path, const book::BookMetadata& metadata, bool as_json);

}  // namespace bookctl
