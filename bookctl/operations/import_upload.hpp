#pragma once

#include "formats/import/import.hpp"

namespace bookctl {

struct ImportUploadOptions {
    std::filesystem::path path{};  ///< An existing book.
    std::string name{};            ///< The file name of the upload. Its extension selects the format.
    /// Required. Passes the bytes of the upload to its argument, in order.
    std::function<void(const std::function<void(std::string_view)>&)> read_upload{};
    /// A native book uses only `command`, `precondition` and `on_progress`.
    formats::ImportOptions import{};
};

struct ImportUploadResult {
    formats::ImportReport report{};  ///< For a native book, only `metadata` is set.
    bool is_merged = false;          ///< The upload was a native book.
};

/// Imports games or an external book, or merges a native book, as one undoable change. The upload is spooled
/// to a staged file next to the book, so memory does not grow with its size.
ImportUploadResult import_upload(const ImportUploadOptions& options);

}  // namespace bookctl
