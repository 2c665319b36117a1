#pragma once

#include <filesystem>

#include "formats/io/input.hpp"

namespace bookctl {

struct ImportEvaluationsOptions {
    std::filesystem::path path{};
    formats::InputList inputs{};  ///< The output of `search_positions`.
};

struct ImportEvaluationsResult {
    std::size_t stored_count = 0;
    std::size_t skipped_count =
        0;  ///< The book has an evaluation by the same engine with at least as many nodes.
};

/// Stores the evaluations of all inputs in one unlogged transaction. Stores none if any line is invalid.
ImportEvaluationsResult import_evaluations(const ImportEvaluationsOptions& options);

}  // namespace bookctl
