#pragma once

#include <cstdio>

namespace platform {

/// The descriptors of the standard streams.
inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;

bool is_terminal(std::FILE* stream) noexcept;

}  // namespace platform
