#pragma once

namespace platform {

/// Opens the null device in place of each closed standard stream, so that no other file gets its descriptor.
/// Writes to a closed stdout still fail. Call it before opening any file.
void reserve_standard_streams() noexcept;

}  // namespace platform
