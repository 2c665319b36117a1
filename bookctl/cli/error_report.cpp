#include "cli/error_report.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <optional>
#include <system_error>

#include "cli/diagnostic_output.hpp"
#include "cli/export_options.hpp"
#include "cli/text_options.hpp"
#include "editing/merging.hpp"
#include "formats/import/import.hpp"
#include "formats/io/decoding_source.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/pgn/learning_input.hpp"
#include "formats/stored_games/maintenance.hpp"
#include "operations/learn_games.hpp"
#include "operations/open_book.hpp"
#include "storage/commit_counter.hpp"

namespace bookctl {
namespace {

/// Returns the message of `error` with a command-line hint. Operations name no flags, so hints are added
/// here.
std::string format_error(const book::Error& error) {
    if (const auto* unwritable = dynamic_cast<const UnwritableFormatError*>(&error)) {
        return fmt::format("{}; `bookctl import NAME.book {}{}` creates one", error.what(),
                           std::filesystem::exists(unwritable->path) ? "" : "FILE --export ",
                           unwritable->path.string());
    }
    if (const auto* player_selection = dynamic_cast<const formats::PlayerSelectionError*>(&error))
        return player_selection->format_with_hint("choose with --player NAME, or use --both");
    if (dynamic_cast<const formats::EncodingError*>(&error) != nullptr)
        return fmt::format("{}; save the file as UTF-8, or name its encoding with --encoding", error.what());
    if (const auto* diagnostic = dynamic_cast<const formats::DiagnosticError*>(&error))
        return fmt::format("{}{}", error.what(), get_text_option_hint(diagnostic->parse_code));
    if (dynamic_cast<const formats::ProtectedFileError*>(&error) != nullptr)
        return fmt::format("{}, or replace it with --force", error.what());
    if (dynamic_cast<const book::SharedGamesError*>(&error) != nullptr)
        return fmt::format("{}, or use --keep-duplicates or --over", error.what());
    if (dynamic_cast<const formats::GamesNotStoredError*>(&error) != nullptr)
        return fmt::format("{}; import all its games with --replace --store-games", error.what());
    if (dynamic_cast<const formats::ExistingCountsError*>(&error) != nullptr) {
        return fmt::format(
            "{}; import all its games with --replace, or omit --prune-below and run "
            "`bookctl prune --min-games N` afterwards",
            error.what());
    }
    if (dynamic_cast<const formats::UnmergeableGamesError*>(&error) != nullptr)
        return fmt::format("{}; --drop-games merges only the counts", error.what());
    if (dynamic_cast<const EmptyBookError*>(&error) != nullptr)
        return fmt::format("{}; if it learns over another book, name that with --under", error.what());
    if (const auto* export_option = dynamic_cast<const ExportOptionError*>(&error))
        return format_export_option_error(export_option->kind);
    return error.what();
}

/// Returns the exit code of `action`, or prints its error and returns the code for that. Returns nothing if
/// a write to stdout ended it.
std::optional<ExitCode> run_action(const std::function<ExitCode()>& action, int& output_errno) {
    try {
        return action();
    } catch (const book::Error& error) {
        print_to_stderr("bookctl: {}\n", format_error(error));
        return error.code() == book::ErrorCode::invalid_argument ? ExitCode::usage : ExitCode::failure;
    } catch (const std::bad_alloc&) {
        std::fputs("bookctl: out of memory; free memory, or run import with a lower --memory\n", stderr);
    } catch (const std::exception& error) {
        const auto* system_error = dynamic_cast<const std::system_error*>(&error);
        // This is the message of the exception that `fmt::print` throws.
        if (system_error != nullptr && std::ferror(stdout) != 0 &&
            std::string_view(error.what()).starts_with("cannot write to file")) {
            output_errno = system_error->code().value();
            return std::nullopt;
        }
        if (system_error == nullptr || system_error->code() != std::errc::broken_pipe)
            print_to_stderr("bookctl: {}\n", error.what());
    }
    return ExitCode::failure;
}

/// Flushes stdout. If any write to it has failed, prints the reason and returns false.
bool flush_output(int output_errno) {
    if (std::fflush(stdout) != 0) output_errno = errno;
    if (std::ferror(stdout) == 0) return true;
    std::clearerr(stdout);
    // A broken pipe needs no message: the reader, such as `head`, closed it deliberately.
    if (output_errno != EPIPE)
        print_to_stderr("bookctl: cannot write the output: {}\n",
                        std::generic_category().message(output_errno));
    return false;
}

}  // namespace

ExitCode run_and_report_errors(const std::function<ExitCode()>& action) {
    const book::CommitCounts before = book::get_commit_counts();
    int output_errno = EIO;
    const ExitCode exit_code = run_action(action, output_errno).value_or(ExitCode::success);
    const bool has_complete_output = flush_output(output_errno);
    const book::CommitCounts after = book::get_commit_counts();
    const bool has_edited_book = after.edits != before.edits;
    if (exit_code >= ExitCode::usage) return has_edited_book ? ExitCode::partial_failure : exit_code;
    // The report of a committed edit is not essential, and a retry would repeat the edit.
    if (has_complete_output || has_edited_book) return exit_code;
    return after.total == before.total ? ExitCode::failure : ExitCode::partial_failure;
}

}  // namespace bookctl
