#include "cli/import_report.hpp"

#include <ranges>

#include "base/quote.hpp"
#include "formats/io/input_reader.hpp"

namespace bookctl {

std::function<void(const formats::ImportProgress&)> make_import_progress_callback(ProgressBar& progress_bar) {
    return [&progress_bar](const formats::ImportProgress& progress) {
        const bool is_reading = progress.phase == formats::ImportProgress::Phase::reading;
        progress_bar.update(is_reading ? "reading" : "writing", progress.done, progress.total, progress.games,
                            is_reading ? "games" : "");
    };
}

void print_skip_counts(const formats::GameCounts& games) {
    for (const auto [name, count] : std::views::zip(formats::kParseErrorNames, games.skipped_by_error)) {
        if (count > 0) fmt::print("  {}: {}\n", name, format_integer(count));
    }
}

void print_game_counts(const formats::GameCounts& games) {
    fmt::print("{} counted, {} repeated, {} filtered, {} skipped\n", format_count(games.counted, "game"),
               format_integer(games.duplicates), format_integer(games.filtered),
               format_integer(games.get_skipped_count()));
    print_skip_counts(games);
}

void print_filter_warnings(const formats::FilterReport& report) {
    print_warnings(report.format_warnings());
}

void print_tag_warnings(const formats::GameCounts& games) {
    print_filter_warnings(games.filter_report);
    for (const auto& [value, count] : games.unrecognized_terminations) {
        print_to_stderr("Termination {} is not recognized; {} treated as normal.\n", book::quote(value),
                        format_count(count, "game"));
    }
}

void print_archive_member(book::LayeredBook& layered_book, const std::filesystem::path& book_path) {
    if (formats::has_archive_extension(book_path))
        print_to_stderr("Using {}.\n", strip_control_characters(layered_book.top().name()));
}

void print_import_warnings(const formats::ImportReport& report) {
    print_tag_warnings(report.games);
    for (const std::string& error : report.skipped_book_errors)
        print_to_stderr("{}; book skipped\n", strip_control_characters(error));
    for (const std::string& name : report.selected_editions)
        print_to_stderr("Using {}, and not its editions in other formats.\n", strip_control_characters(name));
    if (!report.ignored_books.empty()) {
        print_to_stderr("{} in a directory not imported; a book must be given by its own path, such as {}\n",
                        format_count(report.ignored_books.size(), "external book"),
                        strip_control_characters(report.ignored_books.front().string()));
    }
    if (!report.annotated_files.empty()) {
        const std::size_t other_count = report.annotated_files.size() - 1;
        print_to_stderr(
            "Most moves of {}{} are in variations, which import ignores. `bookctl add` reads them.\n",
            strip_control_characters(report.annotated_files.front()),
            other_count == 0 ? "" : " and " + format_count(other_count, "other file"));
    }
    if (!report.has_missing_counts) return;
    print_to_stderr(
        "Pruning, removal or a merge has dropped some of this book's counts. Repeated games are not counted "
        "again, and a dropped move has only the games imported since. To restore the counts, import all the "
        "book's games with --replace.\n");
}

void print_import_summary(const formats::ImportReport& report, const std::filesystem::path& book_path) {
    const formats::GameCounts& games = report.games;
    if (report.external_move_count > 0)
        fmt::print("{} imported from external books\n", format_count(report.external_move_count, "move"));
    if (report.invalid_record_count > 0)
        fmt::print("  records without a legal move: {}\n", format_integer(report.invalid_record_count));
    if (games.get_total_count() > 0) print_game_counts(games);
    if (report.superseded_game_count > 0)
        fmt::print("  unfinished games replaced: {}\n", format_integer(report.superseded_game_count));
    fmt::print("{}\n",
               format_book_size(book_path, report.metadata.move_count, report.metadata.position_count));
}

}  // namespace bookctl
