#pragma once

#include <filesystem>

#include "formats/diagnostic.hpp"
#include "formats/io/input.hpp"

namespace bookctl {

struct ImportNamesOptions {
    std::filesystem::path path{};
    formats::InputList inputs{};             ///< PGN with ECO tags, or TSV tables of openings.
    std::optional<book::Variant> variant{};  ///< If set, only the PGN games of this variant.
    std::string command{};                   ///< The text of the log entry.
    formats::DiagnosticHandler on_diagnostic{};
};

struct ImportNamesResult {
    std::size_t named_position_count = 0;
    std::string summary{};  ///< As recorded in the log.
};

/// Stores opening names and ECO codes in a book, as one undoable change.
ImportNamesResult import_names(const ImportNamesOptions& options);

}  // namespace bookctl
