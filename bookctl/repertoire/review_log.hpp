#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/store.hpp"

namespace bookctl {

/// Reads and writes the reviews of one book. A review that cannot be written to the book stays in memory, and
/// is written with the next one if possible. It is thread-safe.
class ReviewLog {
public:
    /// Without `writable_path`, all new reviews stay in memory.
    explicit ReviewLog(std::optional<std::filesystem::path> writable_path)
        : writable_path_(std::move(writable_path)) {}

    /// Returns the reviews of the position `key` in `store`, which is the book, and in memory.
    std::vector<book::Review> get_reviews(book::Store& store, book::Key key) const;
    /// Returns the keys of the positions that have reviews, in ascending order.
    std::vector<book::Key> get_reviewed_keys(book::Store& store) const;

    /// Adds `review` to the position `key`. It changes no other table, and creates no log entry.
    void add_review(book::Key key, const book::Review& review);

    /// Returns why new reviews are only in memory, or an empty string if they are written to the book.
    [[nodiscard]] std::string get_unsaved_reason() const;

private:
    void write_unsaved_reviews(const std::filesystem::path& path);

    std::optional<std::filesystem::path> writable_path_;
    mutable std::mutex mutex_;
    std::map<book::Key, std::vector<book::Review>> unsaved_reviews_;
    std::string write_error_;
};

}  // namespace bookctl
