#pragma once

#include "formats/registry.hpp"
#include "formats/stored_games/game_query.hpp"
#include "operations/suite_options.hpp"

namespace bookctl {

struct ExportBookOptions {
    std::filesystem::path target{};     ///< Its extension selects the format.
    formats::ByteSink* sink = nullptr;  ///< If set, receives the uncompressed output instead of `target`.
    std::vector<std::filesystem::path> protected_paths{};  ///< Files that `target` must not be.
    bool force = false;                                    ///< See `formats::check_overwrite`.
    book::Settings settings{};
    book::Game start{};  ///< For a suite or PGN: the line that all exported lines continue.
    // Only for formats with weights.
    formats::Weights weights = formats::Weights::rating;
    std::uint64_t min_games = 0;
    std::optional<std::uint64_t> max_bytes{};  ///< Only for formats with a size limit; before compression.
    /// A format that can hold a whole book is written as a suite if a count, length or score bound is set.
    SuiteOptions suite{};
    /// Optional. Receives the number of bytes written so far, repeatedly and from any one thread at a time.
    /// An exception from it aborts the export and leaves `target` unchanged.
    std::function<void(std::uint64_t byte_count)> on_progress{};
    formats::GameQuery games{};
    std::size_t memory = formats::kDefaultMemoryBytes;  ///< The memory limit in bytes.
};

struct SuiteStatistics {
    std::size_t requested_line_count = 0;
    std::size_t plies = 0;
    std::uint64_t outside_window_count = 0;  ///< Lines whose evaluation is outside the score window.
    std::uint64_t unevaluated_count = 0;     ///< Lines rejected because they have no stored evaluation.
    bool is_search_truncated = false;        ///< See `book::SuiteSampler::is_search_truncated`.
};

/// Explains why no move qualified for an export.
struct EmptyExportReason {
    enum class Kind : std::uint8_t {
        no_moves,
        no_matching_games,
        no_reachable_moves,
        no_line_in_score_window,
        no_line_long_enough,
        too_few_games,
        cycle_minimum,
        no_wins_or_draws,
        ratings_below_minimum,
    };

    Kind kind;
    std::string message;
};

struct ExportBookResult {
    const formats::Format* format = nullptr;
    formats::ExportCounts counts{};  ///< For a suite, `position_count` is the number of lines.
    book::Rating min_rating{};       ///< The minimum that applied.
    std::optional<SuiteStatistics> suite{};
    std::optional<EmptyExportReason> empty_reason{};  ///< Set if no move qualified.
    std::vector<std::string> warnings{};              ///< About the filter.
};

/// Returns the format of `options.target`. Throws `book::Error` if no format can be written to it.
const formats::Format& get_export_format(const ExportBookOptions& options);
/// Returns whether the export is an opening suite. Throws like `get_export_format`.
bool is_suite_export(const ExportBookOptions& options);
/// Throws the error that `export_book` would throw for `options` or their target, so that a caller can fail
/// early.
void check_export_target(const ExportBookOptions& options);

/// Exports a book. `options.target` is replaced atomically, and only if at least one move qualifies.
ExportBookResult export_book(book::LayeredBook& layered_book, const ExportBookOptions& options);

}  // namespace bookctl
