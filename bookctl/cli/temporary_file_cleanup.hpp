#pragma once

#include <filesystem>
#include <utility>
#include <vector>

#include "platform/signals.hpp"
#include "storage/atomic_file.hpp"

namespace bookctl {

/// During its lifetime, an interrupt signal removes the temporary files that this process is writing for
/// `targets` and then terminates the process. Construct it before starting other threads.
class TemporaryFileCleanup {
public:
    explicit TemporaryFileCleanup(std::vector<std::filesystem::path> targets)
        : cleanup_([paths = std::move(targets)] {
              for (const std::filesystem::path& path : paths) book::AtomicFile::remove_own_files(path);
          }) {}

private:
    platform::InterruptCleanup cleanup_;
};

}  // namespace bookctl
