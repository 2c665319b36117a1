#pragma once

#include <cstdio>
#include <cstdlib>

#include "book/error.hpp"

namespace fuzz {

inline void check_invariant(bool condition, const char* description) {
    if (condition) return;
    std::fprintf(stderr, "invariant violated: %s\n", description);
    std::abort();
}

/// Returns false if `call` throws `book::Error`. Any other exception is a bug and propagates.
template <class Call>
bool is_accepted(Call call) {
    try {
        call();
        return true;
    } catch (const book::Error& error) {
        check_invariant(*error.what() != '\0', "an error has a message");
        return false;
    }
}

}  // namespace fuzz
