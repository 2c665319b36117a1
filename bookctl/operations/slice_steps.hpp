#pragma once

// The third and the last step of a distributed import. Each creates a book, and returns its metadata.

#include <vector>

#include "formats/split/slices.hpp"

namespace bookctl {

struct SliceStepOptions {
    std::filesystem::path target{};                    ///< The book to create, which must not exist.
    std::vector<std::filesystem::path> input_paths{};  ///< At least one.
};

/// Sums, prunes and rates one key range of the books that `gather_games` wrote.
book::BookMetadata reduce_parts(const SliceStepOptions& options,
                                const formats::ReduceOptions& reduce_options);

/// Joins the books that `reduce_parts` wrote. Like an import, it cannot be undone.
book::BookMetadata concatenate_slices(const SliceStepOptions& options);

}  // namespace bookctl
