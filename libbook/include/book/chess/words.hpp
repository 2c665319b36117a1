#pragma once

#include <optional>
#include <string_view>

#include "book/chess/types.hpp"
#include "book/export.h"

namespace book {

/// Parses all of `text` as a game result in any common notation. Returns nullopt if it is not one.
BOOK_API std::optional<Result> read_result(std::string_view text);
/// Like `read_result`, but throws `Error` if `text` is not a result.
BOOK_API Result parse_result(std::string_view text);

/// Parses the name of a variant as PGN files and GUIs write it, such as `standard`, `Chess960` or
/// `fischerandom`. Returns nullopt for any other variant.
BOOK_API std::optional<Variant> read_variant(std::string_view text);
/// Like `read_variant`, but throws `Error` if `text` names neither variant.
BOOK_API Variant parse_variant(std::string_view text);

}  // namespace book
