#pragma once

// Terminal output. Results go to stdout; progress and diagnostics go to stderr.

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/diagnostic_output.hpp"
#include "formats/diagnostic.hpp"
#include "operations/json/json.hpp"
#include "operations/number_format.hpp"
#include "operations/text_format.hpp"

namespace bookctl {

/// Formats Unix time in the local time zone: `2027-01-04 22:10`.
std::string format_local_time(std::int64_t seconds);
/// `+0.35`, `-1.20`, `mates` or `is mated`.
std::string format_centipawns(int centipawns);
/// The digits without grouping, as for a year or an Elo rating; empty if there is no number.
std::string format_optional(std::optional<int> number);
/// `12.5%`, or `-` for 0.
std::string format_probability(double probability);
/// Returns a horizontal bar that is `width` columns wide if `fraction` is 1.
std::string format_bar(double fraction, int width);
/// `my.book: 12 moves in 9 positions`
std::string format_book_size(const std::filesystem::path& path, std::uint64_t move_count,
                             std::uint64_t position_count);

// Optional endings of a line. Each is empty if there is nothing to add.
/// `  after 1.e4 c5`
std::string format_line_suffix(const book::Game& line);
/// `  (B20 Sicilian Defense)`
std::string format_opening_suffix(const std::optional<book::OpeningName>& opening);
std::string_view format_dry_run_suffix(bool dry_run);

enum class TerminalColor : std::uint8_t { red = 31, green, yellow };
/// Adds ANSI color codes if stdout is a terminal and `NO_COLOR` is unset or empty.
std::string colorize(std::string_view text, TerminalColor color);

/// Prints each warning on a line of stderr.
void print_warnings(const std::vector<std::string>& warnings);
void print_json(const Json& json);
/// Prints `rows` in aligned columns; the first row is the header. `alignment` has `<` or `>` for each column.
/// A column that is empty below the header is omitted.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);
/// If `omitted_count` is not 0, prints it after a truncated list, with the `flag` that lists everything.
void print_truncation_notice(std::uint64_t omitted_count, std::string_view flag);
/// Reports that a book was created, so that the user notices a mistyped path.
void print_created_notice(const std::filesystem::path& path);

/// Shows progress, rate and remaining time on one line, if stderr is a terminal.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    /// A new `label` starts a new phase. `total` is 0 if unknown. The rate is `item_count` per second, and is
    /// shown only if `unit` is not empty. `status` ends the line.
    void update(std::string_view label, std::uint64_t completed, std::uint64_t total,
                std::uint64_t item_count = 0, std::string_view unit = {}, std::string_view status = {});
    /// Erases the line. Call it before printing anything else.
    void clear() noexcept;

private:
    using Clock = std::chrono::steady_clock;

    bool is_enabled_;
    bool is_visible_ = false;
    std::string label_;
    Clock::time_point start_time_ = Clock::now();
    Clock::time_point next_draw_time_ = start_time_;
};

/// Prints parse diagnostics: the first ten, or all of them.
class DiagnosticPrinter {
public:
    bool print_all = false;  ///< `--all-faults`

    /// `consequence` ends the line, as in `game skipped`. Clears `progress_bar` first, unless it is null.
    void print(const formats::Diagnostic& diagnostic, std::string_view consequence,
               ProgressBar* progress_bar = nullptr);
    /// Returns a handler that calls `print`. This object and `progress_bar` must outlive it.
    formats::DiagnosticHandler make_handler(std::string consequence, ProgressBar* progress_bar = nullptr);
    /// Includes the omitted diagnostics.
    [[nodiscard]] std::uint64_t count() const noexcept { return count_; }
    void print_omitted_count() const;

private:
    std::uint64_t count_ = 0;
    std::uint64_t omitted_count_ = 0;
};

}  // namespace bookctl
