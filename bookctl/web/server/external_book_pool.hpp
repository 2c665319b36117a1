#pragma once

#include <array>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "storage/store.hpp"

namespace bookctl {

/// In-memory copies of a Polyglot or Arena book, which is too slow to convert for each request. A `Store` is
/// not thread-safe, so each request acquires its own copy.
class ExternalBookPool {
public:
    explicit ExternalBookPool(std::filesystem::path path) : path_(std::move(path)) {}

    /// Returns a copy of the book. Converts the file again if its `file_version` has changed.
    book::Store acquire(const std::string& file_version);
    /// Keeps `store`, which was acquired with `file_version`, unless it is stale or the pool is full.
    void release(book::Store store, const std::string& file_version) noexcept;

private:
    std::filesystem::path path_;
    std::mutex mutex_;
    std::string file_version_;
    std::optional<book::Store> original_;
    /// One for position requests and one for background requests.
    std::array<std::optional<book::Store>, 2> idle_stores_;
};

}  // namespace bookctl
