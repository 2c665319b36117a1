#pragma once

#include <string>
#include <string_view>

namespace book {

/// Formats user input for an error message: quoted, truncated to about 60 bytes, and with `?` for control
/// characters and invalid UTF-8.
std::string quote(std::string_view text);

}  // namespace book
