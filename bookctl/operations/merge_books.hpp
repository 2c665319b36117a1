#pragma once

#include "editing/merging.hpp"
#include "operations/export_book.hpp"

namespace bookctl {

struct MergeBooksOptions {
    /// The book to create or, if the extension selects an export format, the file to export the result to.
    std::filesystem::path target{};
    std::vector<std::filesystem::path> input_paths{};  ///< Native or external books; at least one.
    book::MergeOptions merge{};
    bool force = false;       ///< Replaces `target` if it exists.
    std::string command{};    ///< The text of the log entry.
    bool drop_games = false;  ///< Omits the stored games of the inputs.
};

struct MergeBooksResult {
    formats::ExportCounts counts{};  ///< The contents of `target`.
    std::optional<ExportBookResult> export_result{};
};

/// Merges books into `options.target`. If that was a book before, the change can be undone.
MergeBooksResult merge_books(const MergeBooksOptions& options);

}  // namespace bookctl
