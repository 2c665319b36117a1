#pragma once

#include <map>

#include "book/error.hpp"
#include "editing/unfinished_games.hpp"
#include "formats/diagnostic.hpp"
#include "formats/io/input.hpp"
#include "formats/pgn/filter.hpp"
#include "storage/transaction.hpp"

namespace formats {

struct ImportProgress {
    enum class Phase : std::uint8_t { reading, writing };

    Phase phase;
    std::uint64_t done;   ///< Input bytes while reading; key ranges while writing.
    std::uint64_t total;  ///< 0 if unknown.
    std::uint64_t games;
};

/// Receives the moves of a new book while an import writes them.
class MoveStream {
public:
    virtual ~MoveStream() = default;
    /// Called on any thread. Replaces `bytes` by the encoding of `batch`.
    virtual void encode(const book::RecordBatch<book::Table::moves>& batch, std::string& bytes) = 0;
    /// Called with the result of each `encode`, in key order and never concurrently.
    virtual void write(std::string_view bytes) = 0;
};

struct ImportOptions {
    int plies = 40;
    int threads = 0;  ///< 0 for all cores.
    std::size_t memory = std::size_t{1} << 30;
    bool keep_duplicates = false;
    bool strict = false;  ///< Fail at the first game that would be skipped.
    GameFilter filter{};
    std::string command = "import";  ///< The text of the log entry.
    DiagnosticHandler on_diagnostic{};
    /// Never called concurrently. An exception aborts the import.
    std::function<void(const ImportProgress&)> on_progress{};
    bool replace = false;  ///< Discards the book's counts first; see `book::replace_counts`.
    /// Stores the games and indexes them by position. A book that stores its games does so in any case.
    bool store_games = false;
    bool undoable = false;  ///< Records undo data, which takes time and space in proportion to the import.
    book::Precondition precondition{};
    /// Moves with fewer games are not written. Above 1, it requires `replace` or a book without counts.
    std::uint64_t prune_below = 0;
    book::UniqueMoveFilter unique_move_filter{};
    MoveStream* move_stream = nullptr;  ///< Optional; see `ImportReport::is_move_stream_complete`.
};

/// `ImportOptions::prune_below` would apply to only some of the games of a book.
class ExistingCountsError : public book::Error {
public:
    explicit ExistingCountsError(const std::string& book_name)
        : Error(book::ErrorCode::bad_input,
                book_name + " already has counts, and an import can prune only if it reads all the games") {}
};

struct GameCounts {
    std::uint64_t counted = 0;
    std::uint64_t duplicates = 0;
    std::uint64_t filtered = 0;
    // These two include the games that are not counted.
    std::uint64_t main_line_move_count = 0;
    std::uint64_t variation_move_count = 0;
    std::array<std::uint64_t, kParseErrorNames.size()> skipped_by_error{};
    /// Game counts by unrecognized Termination tag value; only with a filter on terminations.
    std::map<std::string, std::uint64_t> unrecognized_terminations{};
    FilterReport filter_report{};

    [[nodiscard]] std::uint64_t get_skipped_count() const noexcept;
    [[nodiscard]] std::uint64_t get_total_count() const noexcept {
        return counted + duplicates + filtered + get_skipped_count();
    }
    /// Updates `unrecognized_terminations`.
    void count_termination(const PgnGame& game, const GameFilter& filter);
    GameCounts& operator+=(const GameCounts& other);
};

struct ImportReport {
    GameCounts games;
    book::BookMetadata metadata;  ///< After the import.
    std::size_t spilled_run_count = 0;
    std::uint64_t external_move_count = 0;   ///< Moves imported from external books.
    std::uint64_t invalid_record_count = 0;  ///< Invalid records in external books.
    /// The book lacked counts of its games before the import, which does not restore them.
    bool has_missing_counts = false;
    /// Unfinished games of earlier imports that a more complete version has replaced.
    std::uint64_t superseded_game_count = 0;
    /// The inputs that have more moves in variations than in main lines.
    std::vector<std::string> annotated_files{};
    /// The errors of the books in archives that were skipped because other input was usable.
    std::vector<std::string> skipped_book_errors{};
    /// The archive members that were read in preference to editions of the same book in other formats.
    std::vector<std::string> selected_editions{};
    /// The external books in input directories, which are not read.
    std::vector<std::filesystem::path> ignored_books{};
    /// `ImportOptions::move_stream` has received exactly the moves of the book, which has neither learning
    /// nor settings.
    bool is_move_stream_complete = false;
};

/// Imports PGN and external books into `store` in one transaction. Directories and archives are expanded.
/// Throws `book::Error` on failure, or if there is no usable game. If a concurrent import adds some of the
/// games first, inputs that are regular files are read again.
ImportReport import_files(book::Store& store, const InputList& inputs, const ImportOptions& options = {});

}  // namespace formats
