#pragma once

// Calls into shared libraries that are loaded on first use, because linking them would slow down the start of
// every command. `book_load_on_demand` in CMake defines the macro that names a library.

#include "platform/executable.hpp"

#define BOOK_STRINGIFY(token) #token

/// Returns a pointer to the C function or variable `symbol` of `library`, with the type that its header
/// declares. Throws `std::runtime_error` if the library or the symbol is missing.
#define BOOK_LOAD_SYMBOL(library, symbol)                                                                  \
    ([] {                                                                                                  \
        static auto* const address =                                                                       \
            reinterpret_cast<decltype(&(symbol))>(platform::load_symbol(library, BOOK_STRINGIFY(symbol))); \
        return address;                                                                                    \
    }())
