#pragma once

#include <cstdint>
#include <string>

#include "book/error.hpp"
#include "operations/export_book.hpp"

namespace bookctl {

/// An export option does not apply to the format of the target, or contradicts another option.
class ExportOptionError : public book::Error {
public:
    enum class Kind : std::uint8_t { suite_only, start, score_range, advantage_range, weights, max_size };

    ExportOptionError(Kind error_kind, const std::string& message)
        : Error(book::ErrorCode::invalid_argument, message), kind(error_kind) {}

    Kind kind;
};

/// Throws `ExportOptionError`, or like `get_export_format`.
void validate_export_options(const ExportBookOptions& options);

/// Returns `options` with the variant of the game filter moved to `SuiteOptions::variant` if they export a
/// suite, which selects its start positions by the variant and needs no stored games for that.
ExportBookOptions resolve_suite_variant(ExportBookOptions options);

}  // namespace bookctl
