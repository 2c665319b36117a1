#include "cli/output.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <boost/date_time/c_time.hpp>
#include <cassert>
#include <cmath>

#include "cli/text_options.hpp"
#include "platform/terminal.hpp"
#include "storage/annotation_records.hpp"

namespace bookctl {
namespace {

std::size_t count_columns(std::string_view utf8) {
    return static_cast<std::size_t>(std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string format_truncation_notice(std::uint64_t omitted_count, std::string_view flag) {
    if (omitted_count == 0) return {};
    return fmt::format("... and {} more; {} lists them\n", format_integer(omitted_count), flag);
}

}  // namespace

std::string format_local_time(std::int64_t seconds) {
    const auto time = static_cast<std::time_t>(seconds);
    std::tm local_time{};
    return fmt::format("{:%Y-%m-%d %H:%M}", *boost::date_time::c_time::localtime(&time, &local_time));
}

std::string format_centipawns(int centipawns) {
    if (std::abs(centipawns) > book::Evaluation::kMateThreshold) return centipawns > 0 ? "mates" : "is mated";
    return fmt::format("{:+.2f}", centipawns / 100.0);
}

std::string format_optional(std::optional<int> number) {
    return number ? std::to_string(*number) : std::string();
}

std::string format_probability(double probability) {
    return probability > 0 ? fmt::format("{:.1f}%", 100 * probability) : "-";
}

std::string format_bar(double fraction, int width) {
    constexpr auto kEighths = std::to_array<std::string_view>({"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"});
    const auto eighths = static_cast<std::size_t>(std::ceil(std::clamp(fraction, 0.0, 1.0) * width * 8));
    std::string text;
    for (std::size_t i = 0; i < eighths / 8; ++i) text += "█";
    return text += kEighths[eighths % 8];
}

std::string colorize(std::string_view text, TerminalColor color) {
    const char* no_color = std::getenv("NO_COLOR");
    if ((no_color != nullptr && *no_color != '\0') || !platform::is_terminal(stdout))
        return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(color), text);
}

std::string format_book_size(const std::filesystem::path& path, std::uint64_t move_count,
                             std::uint64_t position_count) {
    return fmt::format("{}: {} in {}", path.string(), format_count(move_count, "move"),
                       format_count(position_count, "position"));
}

std::string format_line_suffix(const book::Game& line) {
    const std::string text = format_line(line);
    return text.empty() ? text : "  after " + text;
}

std::string format_opening_suffix(const std::optional<book::OpeningName>& opening) {
    return opening ? "  (" + format_opening(opening) + ")" : "";
}

std::string_view format_dry_run_suffix(bool dry_run) {
    return dry_run ? " (dry run: the book is unchanged)" : "";
}

void print_warnings(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) print_to_stderr("{}\n", warning);
}

void print_json(const Json& json) {
    fmt::print("{}\n", to_text(json));
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
    assert(std::ranges::all_of(rows, [&](const auto& row) { return row.size() == alignment.size(); }));
    std::vector<std::size_t> widths(alignment.size());
    for (std::size_t column = 0; column < widths.size(); ++column) {
        for (std::size_t row = 1; row < rows.size(); ++row)
            widths[column] = std::max(widths[column], count_columns(rows[row][column]));
        if (widths[column] > 0)
            widths[column] = std::max(widths[column], count_columns(rows.front()[column]));
    }
    for (const std::vector<std::string>& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < widths.size(); ++column) {
            if (widths[column] == 0) continue;
            const std::string padding(widths[column] - count_columns(row[column]), ' ');
            line += (alignment[column] == '>' ? padding + row[column] : row[column] + padding) + "  ";
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

void print_truncation_notice(std::uint64_t omitted_count, std::string_view flag) {
    fmt::print("{}", format_truncation_notice(omitted_count, flag));
}

void print_created_notice(const std::filesystem::path& path) {
    print_to_stderr("{} is a new book\n", path.string());
}

ProgressBar::ProgressBar() : is_enabled_(platform::is_terminal(stderr)) {}

void ProgressBar::update(std::string_view label, std::uint64_t completed, std::uint64_t total,
                         std::uint64_t item_count, std::string_view unit, std::string_view status) {
    constexpr int kWidth = 20;
    if (!is_enabled_) return;
    const Clock::time_point now = Clock::now();
    if (label != label_) {
        if (!label_.empty()) start_time_ = now;
        label_ = label;
    }
    if (now < next_draw_time_) return;
    next_draw_time_ = now + std::chrono::milliseconds(100);

    const double elapsed = std::chrono::duration<double>(now - start_time_).count();
    const double fraction =
        total == 0 ? 0 : std::min(1.0, static_cast<double>(completed) / static_cast<double>(total));
    std::string line = label_;
    if (total != 0)
        line += fmt::format(" {:·<{}} {:3.0f}%", format_bar(fraction, kWidth), kWidth, 100 * fraction);
    if (!unit.empty() && elapsed > 0) {
        line += fmt::format(
            "  {} {}  {}/s", format_integer(item_count), unit,
            format_integer(static_cast<std::uint64_t>(static_cast<double>(item_count) / elapsed)));
    }
    if (fraction > 0) {
        const auto remaining_seconds = static_cast<std::int64_t>(std::ceil(elapsed / fraction - elapsed));
        line += fmt::format("  {}:{:02} left", remaining_seconds / 60, remaining_seconds % 60);
    }
    if (!status.empty()) line += fmt::format("  {}", status);
    print_to_stderr("\r{}\x1b[K", line);
    is_visible_ = true;
}

void ProgressBar::clear() noexcept {
    if (is_visible_) std::fputs("\r\x1b[K", stderr);
    is_visible_ = false;
}

void DiagnosticPrinter::print(const formats::Diagnostic& diagnostic, std::string_view consequence,
                              ProgressBar* progress_bar) {
    constexpr std::uint64_t kMaxPrintedCount = 10;
    if (++count_ > kMaxPrintedCount && !print_all) {
        ++omitted_count_;
        return;
    }
    if (progress_bar != nullptr) progress_bar->clear();
    print_to_stderr("{}; {}{}\n", strip_control_characters(to_string(diagnostic)), consequence,
                    get_text_option_hint(diagnostic.code));
}

formats::DiagnosticHandler DiagnosticPrinter::make_handler(std::string consequence,
                                                           ProgressBar* progress_bar) {
    return [this, consequence = std::move(consequence), progress_bar](const formats::Diagnostic& diagnostic) {
        print(diagnostic, consequence, progress_bar);
    };
}

void DiagnosticPrinter::print_omitted_count() const {
    print_to_stderr("{}", format_truncation_notice(omitted_count_, "--all-faults"));
}

}  // namespace bookctl
