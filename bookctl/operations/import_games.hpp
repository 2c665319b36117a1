#pragma once

#include "formats/import/import.hpp"
#include "operations/export_book.hpp"

namespace bookctl {

struct ImportGamesOptions {
    std::filesystem::path path{};  ///< The book, which is created if it does not exist.
    formats::InputList inputs{};   ///< PGN, and Polyglot or Arena books.
    formats::ImportOptions import{};
    /// An export to run afterwards. Its target is checked before the import starts.
    std::optional<ExportBookOptions> export_options{};
    /// Optional. Called when the import has been committed, before the export, which can still fail.
    std::function<void(const formats::ImportReport&)> on_imported{};
};

struct ImportGamesResult {
    formats::ImportReport report;
    std::optional<ExportBookResult> export_result{};
};

/// Imports all inputs in one transaction, which cannot be undone.
ImportGamesResult import_games(const ImportGamesOptions& options);

}  // namespace bookctl
