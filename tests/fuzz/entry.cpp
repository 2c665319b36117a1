// Compiled once per target; FUZZ_TARGET is the name of its function.

#include <cstdint>

#include "targets.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is required by libFuzzer
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
    return 0;
}
