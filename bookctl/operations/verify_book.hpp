#pragma once

#include <filesystem>
#include <functional>

#include "storage/salvage.hpp"

namespace bookctl {

struct VerifyOptions {
    std::filesystem::path path{};
    /// If set, all intact records are copied to a new book there. The file must not exist.
    std::optional<std::filesystem::path> salvage_path{};
    std::string command{};  ///< The text of the new book's log entry.
    /// Optional. Receives `VerifyResult::errors` before the salvage, which can fail.
    std::function<void(std::span<const std::string> errors)> on_verified{};
};

struct VerifyResult {
    std::vector<std::string> errors{};  ///< Empty if the book is intact.
    std::vector<book::TableSalvageResult> salvaged_tables{};
};

/// Checks the structure, checksums, records and totals of a book, which it does not modify.
VerifyResult verify_book(const VerifyOptions& options);

}  // namespace bookctl
