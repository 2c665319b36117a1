#include "operations/export_book.hpp"

#include <fmt/format.h>

#include "book/error.hpp"
#include "formats/io/output_file.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/stored_games/filtered_view.hpp"
#include "operations/export_validation.hpp"
#include "operations/number_format.hpp"
#include "storage/statistics.hpp"

namespace bookctl {
namespace {

ExportBookResult write_suite_export(book::LayeredBook& layered_book, const ExportBookOptions& options,
                                    formats::ByteSink& sink) {
    const SuiteOptions& suite = options.suite;
    book::SuiteRequest request = suite.make_request();
    SuiteStatistics statistics{.requested_line_count = request.count, .plies = request.plies};
    request.accept = [&](const book::Game& line) {
        if (options.on_progress) options.on_progress(0);
        if (!suite.window.is_set()) return true;
        const auto searched = suite.searched_scores.find(line.position().key());
        const std::optional<int> score = searched != suite.searched_scores.end()
                                             ? searched->second
                                             : find_white_evaluation(layered_book, line.position());
        const bool is_in_window = score && suite.window.contains(*score);
        if (!is_in_window) ++(score ? statistics.outside_window_count : statistics.unevaluated_count);
        return is_in_window;
    };
    const auto [lines, is_search_truncated] =
        sample_suite(layered_book, options.start, layered_book.resolve_settings(options.settings), request);
    const formats::Format& format = get_export_format(options);
    statistics.is_search_truncated = is_search_truncated;
    format.write_suite(layered_book, lines, sink);
    return {.format = &format,
            .counts = {.position_count = lines.size(), .move_count = lines.size() * request.plies},
            .suite = statistics};
}

ExportBookResult write_export(book::LayeredBook& layered_book, const ExportBookOptions& options,
                              formats::ByteSink& sink) {
    if (is_suite_export(options)) return write_suite_export(layered_book, options, sink);
    const formats::Format& format = get_export_format(options);
    const formats::ExportOptions writer_options{
        .settings = layered_book.resolve_settings(options.settings),
        .start = options.start,
        .weights = options.weights,
        .min_games = options.min_games,
        .max_bytes = options.max_bytes.value_or(formats::kDefaultMaxExportBytes),
        .memory = options.sink != nullptr
                      ? formats::MemoryLimit{.bytes = options.memory}
                      : formats::MemoryLimit::spill_next_to(options.target, options.memory)};
    return {.format = &format,
            .counts = format.write_book(layered_book, writer_options, sink),
            .min_rating = writer_options.settings.min_rating};
}

EmptyExportReason explain_empty_export(book::LayeredBook& layered_book, const ExportBookOptions& options,
                                       const ExportBookResult& result) {
    using enum EmptyExportReason::Kind;
    if (result.counts.omissions[book::index(formats::OmissionReason::unreachable)] > 0) {
        return {no_reachable_moves,
                "the format has only lines from the standard starting position, and none reaches a "
                "qualifying move"};
    }
    book::Rating max_rating;
    std::uint64_t max_game_count = 0;
    std::uint64_t unbanned_move_count = 0;
    for (book::Store& store : layered_book.layers()) {
        const book::BookStatistics statistics = compute_statistics(store);
        max_rating = std::max(max_rating, statistics.max_rating);
        max_game_count = std::max(max_game_count, statistics.max_move_game_count);
        unbanned_move_count += statistics.metadata.move_count - statistics.banned_move_count;
    }
    const book::ResolvedSettings settings = layered_book.resolve_settings(options.settings);
    if (max_game_count == 0 && !options.games.filter.accepts_all_games())
        return {no_matching_games, "no stored game matches the filters"};
    if (unbanned_move_count == 0) return {no_moves, "the book is empty, or all its moves are banned"};
    if (is_suite_export(options)) {
        if (result.suite->is_search_truncated) {
            return {no_line_long_enough,
                    fmt::format("the search for a line of that length was stopped after {} without one",
                                format_count(book::SuiteRequest().max_search_position_count, "position"))};
        }
        if (options.suite.window.is_set())
            return {no_line_in_score_window, "no line of that length ends with a known score in the window"};
        return {no_line_long_enough, "no line that the book plays is that long"};
    }
    if (get_export_format(options).omits_unreachable_moves)
        return {no_reachable_moves, "none of its moves is reachable from a starting position"};
    if (options.min_games > max_game_count)
        return {too_few_games, "no move has more than " + format_count(max_game_count, "game")};
    if (settings.policy == book::Policy::cycle)
        return {cycle_minimum, "the policy cycle needs a base rating of 4"};
    if (options.weights == formats::Weights::results && max_rating >= settings.min_rating)
        return {no_wins_or_draws, "no move that qualifies has won or drawn a game"};
    return {ratings_below_minimum,
            fmt::format("mode {} needs a rating of {}, and the highest base rating is {}",
                        to_string(settings.mode), to_string(settings.min_rating), to_string(max_rating))};
}

}  // namespace

const formats::Format& get_export_format(const ExportBookOptions& options) {
    if (const formats::Format* format = formats::find_export_format(options.target)) return *format;
    const formats::Format* format = formats::find_format_by_extension(options.target);
    const bool is_unwritable =
        format != nullptr && format->write_book == nullptr && format->write_suite == nullptr;
    throw book::Error(
        book::ErrorCode::invalid_argument,
        fmt::format(
            "the extension of {} names {}: use {}, with or without .gz", options.target.string(),
            is_unwritable ? fmt::format("the format {}, which cannot be written", format->name) : "no format",
            formats::list_export_extensions()));
}

bool is_suite_export(const ExportBookOptions& options) {
    const formats::Format& format = get_export_format(options);
    const SuiteOptions& suite = options.suite;
    return format.write_suite != nullptr &&
           (format.write_book == nullptr || suite.line_count || suite.plies || suite.window.is_set());
}

void check_export_target(const ExportBookOptions& options) {
    validate_export_options(options);
    if (options.sink == nullptr)
        formats::check_overwrite(options.target, options.protected_paths, options.force);
}

ExportBookResult export_book(book::LayeredBook& layered_book, const ExportBookOptions& requested_options) {
    check_export_target(requested_options);
    const ExportBookOptions options = resolve_suite_variant(requested_options);
    const formats::FilteredView view(layered_book, options.games);
    std::optional<formats::OutputFile> file;
    formats::ByteSink& sink = options.sink != nullptr ? *options.sink : file.emplace(options.target);
    std::uint64_t byte_count = 0;
    formats::CallbackSink reporting_sink([&](std::string_view bytes) {
        sink.write(bytes);
        if (options.on_progress) options.on_progress(byte_count += bytes.size());
    });
    ExportBookResult result = write_export(layered_book, options, reporting_sink);
    result.warnings = view.format_warnings();
    if (result.counts.move_count == 0) {
        result.empty_reason = explain_empty_export(layered_book, options, result);
    } else if (file) {
        file->commit();
    }
    return result;
}

}  // namespace bookctl
