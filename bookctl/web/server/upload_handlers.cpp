#include "web/server/upload_handlers.hpp"

#include <fmt/format.h>

#include <climits>

#include "book/error.hpp"
#include "operations/edit_revisions.hpp"
#include "operations/import_upload.hpp"
#include "operations/json/add_json.hpp"
#include "operations/json/import_json.hpp"
#include "operations/number_format.hpp"
#include "operations/text_format.hpp"
#include "web/server/edit_requests.hpp"
#include "web/server/json_response.hpp"
#include "web/server/request_validation.hpp"

namespace bookctl {
namespace {

/// Counts the diagnostics of an upload and keeps the first ones.
class UploadDiagnostics {
public:
    explicit UploadDiagnostics(std::size_t max_listed_count) : max_listed_count_(max_listed_count) {}

    formats::DiagnosticHandler make_handler() {
        return [this](const formats::Diagnostic& diagnostic) {
            if (++count_ <= max_listed_count_) messages_.push_back(to_string(diagnostic));
        };
    }

    /// Returns `read_upload()`. An error response has no list of diagnostics, so the first one is appended to
    /// the message of an error for bad input.
    template <class ReadUpload>
    auto append_to_error(ReadUpload read_upload) const {
        try {
            return read_upload();
        } catch (const book::Error& error) {
            if (error.code() != book::ErrorCode::bad_input || messages_.empty()) throw;
            throw book::Error(error.code(), fmt::format("{}; {}", error.what(), messages_.front()));
        }
    }

    [[nodiscard]] Json to_json() const { return {{"error_count", count_}, {"first_errors", messages_}}; }

private:
    std::size_t max_listed_count_;
    std::size_t count_ = 0;
    std::vector<std::string> messages_;
};

/// The default number of listed diagnostics, and of listed changes of each kind.
constexpr int kDefaultListedCount = 50;
constexpr std::size_t kImportMemoryBytes = std::size_t{256} << 20;

std::string get_upload_name(const Query& query) {
    const std::string name = strip_control_characters(query.get_parameter("name"));
    return name.empty() ? "upload" : name;
}

std::string describe_import(const ImportUploadResult& result) {
    if (result.is_merged) return "Book merged";
    const formats::GameCounts& games = result.report.games;
    std::string summary;
    const auto append_part = [&](const std::string& part) {
        summary += (summary.empty() ? "" : ", ") + part;
    };
    if (games.get_total_count() > 0) append_part(format_count(games.counted, "game") + " imported");
    if (games.duplicates > 0) append_part(format_integer(games.duplicates) + " repeated");
    if (games.get_skipped_count() > 0) append_part(format_integer(games.get_skipped_count()) + " skipped");
    if (summary.empty() || result.report.external_move_count > 0)
        append_part(format_count(result.report.external_move_count, "book move") + " imported");
    return summary;
}

}  // namespace

http::Response handle_add_file(BookProvider& book_provider, const Query& query) {
    const std::string name = get_upload_name(query);
    const auto max_listed_count =
        static_cast<std::size_t>(query.parse_integer("limit", 0, INT_MAX).value_or(kDefaultListedCount));
    UploadDiagnostics diagnostics(std::max<std::size_t>(max_listed_count, 1));
    AddAnnotationsOptions options{.path = book_provider.book_paths().path,
                                  .inputs = {formats::Input::from_bytes(name, query.body())},
                                  .side = query.parse_side(),
                                  .dry_run = !query.get_parameter("dry-run").empty(),
                                  .max_listed_count = max_listed_count,
                                  .command = format_log_command("add " + name),
                                  .on_diagnostic = diagnostics.make_handler()};
    std::string preview_revision;
    if (options.dry_run) {
        options.precondition = [&](book::Store& store) { preview_revision = get_history_revision(store); };
    } else {
        options.precondition = make_history_precondition(query);
    }

    const auto find_hidden = [&] { return find_hidden_moves(book_provider.book_paths(), options); };
    if (!options.dry_run && !may_hide_lower_moves(query)) {
        const std::vector<HiddenMoves> hidden = diagnostics.append_to_error(find_hidden);
        if (!hidden.empty()) return make_hidden_moves_response(hidden);
    }
    const AddAnnotationsResult result = diagnostics.append_to_error([&] { return add_annotations(options); });
    Json json = to_json(result);
    json["summary"] = result.summary;
    json["command"] = options.command;
    if (options.dry_run) {
        json["revision"] = preview_revision;
        const std::vector<HiddenMoves> hidden = find_hidden();
        json["warning"] = hidden.empty() ? "" : describe_hidden_moves(hidden);
    }
    json.update(diagnostics.to_json());
    return make_json_response(json);
}

http::Response handle_import(BookProvider& book_provider, const Query& query) {
    UploadDiagnostics diagnostics(kDefaultListedCount);
    ImportUploadOptions options{.path = book_provider.book_paths().path, .name = get_upload_name(query)};
    options.import.memory = kImportMemoryBytes;
    options.import.store_games = !query.get_parameter("store-games").empty();
    options.import.command = format_log_command("import " + options.name);
    options.import.on_diagnostic = diagnostics.make_handler();
    options.import.precondition = make_history_precondition(query);
    // Reports a conflict before the upload is read. The import checks again under the write lock.
    options.import.precondition(BookProvider::ReadSession(book_provider).layered_book().top());
    if (!book_provider.book_paths().lower_layer_paths.empty() && !may_hide_lower_moves(query)) {
        return make_error_response(http::StatusCode::precondition_required,
                                   "This hides the lower book's moves wherever it adds a rated move.");
    }

    const ImportMonitor::Scope scope(book_provider.import_monitor());
    options.read_upload = [&](const http::BodyReceiver& receive) {
        const std::uint64_t total = query.get_body_size();
        std::uint64_t done = 0;
        query.read_body([&](std::string_view bytes) {
            receive(bytes);
            scope.set_progress({.phase = "uploading", .done = done += bytes.size(), .total = total});
        });
    };
    options.import.on_progress = [&](const formats::ImportProgress& progress) {
        const bool is_reading = progress.phase == formats::ImportProgress::Phase::reading;
        scope.set_progress(
            {is_reading ? "reading" : "writing", progress.done, progress.total, progress.games});
    };
    const ImportUploadResult result = diagnostics.append_to_error([&] { return import_upload(options); });
    Json json = to_json(result.report);
    json["summary"] = describe_import(result);
    json["command"] = options.import.command;
    json["skipped_books"] = result.report.skipped_book_errors;
    json.update(diagnostics.to_json());
    return make_json_response(json);
}

http::Response handle_import_progress(BookProvider& book_provider, const Query& /*query*/) {
    const std::optional<ImportMonitor::Progress> progress = book_provider.import_monitor().get_progress();
    if (!progress) return make_json_response(nullptr);
    return make_json_response({{"phase", progress->phase},
                               {"done", progress->done},
                               {"total", progress->total},
                               {"games", progress->game_count}});
}

http::Response handle_cancel_import(BookProvider& book_provider, const Query& /*query*/) {
    book_provider.import_monitor().cancel_import();
    return make_json_response(nullptr);
}

}  // namespace bookctl
