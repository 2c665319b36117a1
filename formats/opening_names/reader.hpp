#pragma once

#include "formats/diagnostic.hpp"
#include "formats/io/input.hpp"
#include "storage/transaction.hpp"

namespace formats {

/// Imports opening names from PGN with ECO, Opening and Variation tags (pgn-extract's `eco.pgn`), or from
/// tables with the columns eco, name and pgn (Lichess's TSV files). If `inputs` name a position twice, the
/// first name is used. Returns the number of named positions. Throws `book::Error` if an input has no names.
/// If `variant` is set, PGN games of other variants are ignored.
std::size_t import_opening_names(book::Transaction& transaction, const InputList& inputs,
                                 const DiagnosticHandler& on_diagnostic,
                                 std::optional<book::Variant> variant = std::nullopt);

}  // namespace formats
