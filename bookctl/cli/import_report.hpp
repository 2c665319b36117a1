#pragma once

// The output about imported games and external books that several commands share.

#include "cli/output.hpp"
#include "operations/json/import_json.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

/// Returns a callback that updates `progress_bar`, which must outlive it.
std::function<void(const formats::ImportProgress&)> make_import_progress_callback(ProgressBar& progress_bar);

/// Prints the number of skipped games for each kind of parse error that occurred.
void print_skip_counts(const formats::GameCounts& games);
/// Prints the numbers of counted, repeated, filtered and skipped games, and the causes of the last.
void print_game_counts(const formats::GameCounts& games);

// These three print to stderr.
void print_filter_warnings(const formats::FilterReport& report);
void print_tag_warnings(const formats::GameCounts& games);
void print_import_warnings(const formats::ImportReport& report);

/// If `book_path` is an archive, prints to stderr the member that the top layer was read from.
void print_archive_member(book::LayeredBook& layered_book, const std::filesystem::path& book_path);

void print_import_summary(const formats::ImportReport& report, const std::filesystem::path& book_path);

}  // namespace bookctl
