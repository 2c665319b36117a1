#pragma once

// Stores the moves of Polyglot, ChessBase and Arena books, with the rating source `book`.

#include "formats/import/converted_book.hpp"
#include "formats/io/input.hpp"
#include "selection/layered_book.hpp"
#include "storage/transaction.hpp"

namespace formats {

/// Decides by the extension, ignoring a compression suffix. Also true for the index files of a ChessBase
/// book.
bool is_external_book(const Input& input);
/// Like `is_external_book`, for Polyglot only.
bool is_polyglot_book(const Input& input);

/// Throws `book::Error` if `input` is truncated or invalid, or has no moves.
ConvertedBook read_external_book(const Input& input, const ConversionOptions& options = {});
/// Reads the external books among `inputs`. Ignores an index file whose book is among them.
std::vector<ConvertedBook> read_external_books(const InputList& inputs, const ConversionOptions& options);

/// Sets the mode of a book that is created from `books` alone.
void set_default_mode(book::Transaction& transaction, std::span<const ConvertedBook> books);

/// Adds the moves of `external_book`. Its ratings and NAGs replace those of previously imported external
/// books. Its counts are added, except that a move from such a book keeps the greater counts, so that
/// importing a book again does not count its games twice.
void import_external_book(book::Transaction& transaction, const ConvertedBook& external_book);

/// Equivalent to `book::merge_books` for Polyglot books, without creating a store for each. Precondition:
/// `inputs` is not empty.
void merge_polyglot_books(book::Transaction& transaction, book::LayeredBook& output, const InputList& inputs);

/// Returns a book without a path that has the content of `external_book`. `name` appears in error messages.
book::Store create_temporary_book(const ConvertedBook& external_book, const std::string& name);
/// Reads `input` into a temporary book.
book::Store open_external_book(const Input& input);

}  // namespace formats
