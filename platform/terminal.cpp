#include "platform/terminal.hpp"

#include <unistd.h>

namespace platform {

bool is_terminal(std::FILE* stream) noexcept {
    return ::isatty(::fileno(stream)) == 1;
}

}  // namespace platform
