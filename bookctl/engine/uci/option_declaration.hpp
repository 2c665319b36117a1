#pragma once

// The `option` lines with which an engine declares its options.

#include <span>
#include <string>
#include <string_view>

#include "engine/uci/protocol.hpp"

namespace bookctl::uci {

/// Whether `line` declares the option `name`, ignoring case.
bool declares_option(std::string_view line, std::string_view name);
/// Returns the element of `lines` that declares the option `name`, or null.
const std::string* find_declaration(std::span<const std::string> lines, std::string_view name);

/// Returns the default value that the `option` line `declaration` gives, or an empty view if it has none.
std::string_view get_default_value(std::string_view declaration);

/// Returns `declaration` with `value` as its default, or unchanged if it does not allow `value`: a GUI may
/// reject an engine whose default is out of range.
std::string replace_default_value(std::string_view declaration, std::string_view value);

}  // namespace bookctl::uci
