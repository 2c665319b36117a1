#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>

namespace bookctl {

/// Lets other requests observe and cancel the import that one request runs. Thread-safe.
class ImportMonitor {
public:
    struct Progress {
        std::string_view phase;  ///< A string literal.
        std::uint64_t done = 0;
        std::uint64_t total = 0;  ///< 0 if unknown.
        std::uint64_t game_count = 0;
    };

    /// Marks an import as running during its lifetime.
    class Scope {
    public:
        /// Throws `book::Error` if another import is running.
        explicit Scope(ImportMonitor& monitor);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

        /// Throws `book::Error` if the import has been cancelled.
        void set_progress(const Progress& progress) const;

    private:
        ImportMonitor* monitor_;
    };

    /// Returns nullopt if no import is running.
    [[nodiscard]] std::optional<Progress> get_progress() const;
    /// Makes the running import, if any, fail at its next progress report.
    void cancel_import();

private:
    mutable std::mutex mutex_;
    std::optional<Progress> progress_;
    bool is_cancelled_ = false;
};

}  // namespace bookctl
