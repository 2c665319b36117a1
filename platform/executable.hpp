#pragma once

// The executable and the loadable modules of this process.

#include <filesystem>

namespace platform {

std::filesystem::path get_executable_path();

/// Loads `module` from the executable's library search path and returns its symbol `name`. The module is
/// never unloaded. Throws `std::runtime_error` if the module or the symbol is missing.
void* load_symbol(const char* module, const char* name);

}  // namespace platform
