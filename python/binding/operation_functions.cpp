// Each function takes the arguments of the Python function of the same name, and returns its report as JSON.

#include <nanobind/stl/string.h>

#include <algorithm>

#include "binding/operation_options.hpp"
#include "binding/registration.hpp"
#include "binding/task_callbacks.hpp"
#include "operations/json/add_json.hpp"
#include "operations/json/games_json.hpp"
#include "operations/json/import_json.hpp"
#include "operations/json/training_json.hpp"

namespace binding {
namespace {

namespace nb = nanobind;

std::string run_import(const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    return BackgroundTask::run(
        [options = read_import_options(arguments), progress = arguments.get_object("progress"),
         on_diagnostic = arguments.get_object("on_diagnostic")](BackgroundTask& task) mutable {
            ProgressReporter reporter(task, progress);
            options.import.on_diagnostic = make_diagnostic_handler(task, on_diagnostic);
            options.import.on_progress = [&](const formats::ImportProgress& state) {
                const bool is_reading = state.phase == formats::ImportProgress::Phase::reading;
                reporter.report(is_reading ? "reading" : "writing", state.done, state.total);
            };
            const formats::ImportReport report = import_games(options).report;
            bookctl::Json json = bookctl::to_json(report);
            json["warnings"] = report.games.filter_report.format_warnings();
            return bookctl::to_text(json);
        });
}

std::string run_add(const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    return BackgroundTask::run([options = read_add_options(arguments),
                                progress = arguments.get_object("progress"),
                                on_diagnostic =
                                    arguments.get_object("on_diagnostic")](BackgroundTask& task) mutable {
        ProgressReporter reporter(task, progress);
        options.on_diagnostic = make_diagnostic_handler(task, on_diagnostic);
        options.on_progress = [&](std::uint64_t done, std::uint64_t total) {
            reporter.report("reading", done, total);
        };
        options.precondition = [&](book::Store& /*store*/) { reporter.report("writing", 0, 1); };
        options.on_applied = [&](const auto&... /*results*/) { reporter.report("writing", 1, 1); };
        std::vector<std::string> warnings;
        options.on_windows_1252 = [&](const std::string& file) {
            warnings.push_back(
                file +
                " is not UTF-8 and was read as Windows-1252; the argument encoding names another encoding");
        };
        bookctl::Json json = to_json(add_annotations(options));
        json["warnings"] = warnings;
        return bookctl::to_text(json);
    });
}

void run_edit(const nb::dict& dictionary) {
    BackgroundTask::run(
        [options = read_edit_options(KeywordArguments(dictionary))](BackgroundTask& task) mutable {
            options.precondition = [&](book::Store& /*store*/) { task.throw_if_canceled(); };
            edit_moves(options);
            return std::string();
        });
}

std::string run_export(const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    return BackgroundTask::run([options = read_export_options(arguments), paths = read_book_paths(arguments),
                                progress = arguments.get_object("progress")](BackgroundTask& task) mutable {
        ProgressReporter reporter(task, progress);
        options.on_progress = [&](std::uint64_t byte_count) { reporter.report("writing", byte_count, 0); };
        book::LayeredBook layered_book = open_layered_book(paths);
        const bookctl::ExportBookResult result = export_book(layered_book, options);
        if (result.empty_reason) {
            throw book::Error(book::ErrorCode::bad_input,
                              "no move qualifies, so " + options.target.string() +
                                  " was not written: " + result.empty_reason->message);
        }
        return bookctl::to_text({{"positions", result.counts.position_count},
                                 {"moves", result.counts.move_count},
                                 {"omitted", result.counts.get_omitted_move_count()},
                                 {"unreached", result.counts.unreachable_move_count},
                                 {"warnings", result.warnings}});
    });
}

std::string run_list(const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    return BackgroundTask::run([options = read_list_options(arguments), paths = read_book_paths(arguments),
                                has_pgn = arguments.get_flag("pgn")](BackgroundTask& task) mutable {
        std::vector<std::string> texts;
        formats::CallbackSink sink([&](std::string_view text) {
            task.throw_if_canceled();
            texts.emplace_back(text);
        });
        if (has_pgn) options.pgn_sink = &sink;
        book::LayeredBook layered_book = open_layered_book(paths);
        bookctl::Json json = to_json(list_games(layered_book, options));
        json["pgn"] = texts;
        return bookctl::to_text(json);
    });
}

std::string run_train(const nb::dict& dictionary) {
    const KeywordArguments arguments(dictionary);
    return BackgroundTask::run(
        [options = read_train_options(arguments), progress = arguments.get_object("progress"),
         on_diagnostic = arguments.get_object("on_diagnostic")](BackgroundTask& task) mutable {
            ProgressReporter reporter(task, progress);
            options.reading.on_diagnostic = make_diagnostic_handler(task, on_diagnostic);
            options.reading.on_progress = [&](const formats::ImportProgress& state) {
                reporter.report("reading", state.done, state.total);
            };
            options.on_step = [&](const bookctl::prediction::TrainingReport& report) {
                constexpr std::uint64_t kTotal = 1000;
                reporter.report("training",
                                static_cast<std::uint64_t>(std::min(report.progress, 1.0) * kTotal), kTotal);
                return true;
            };
            const bookctl::TrainModelResult result = train_model(options);
            bookctl::Json json = to_json(result);
            json["warnings"] = result.games.filter_report.format_warnings();
            return bookctl::to_text(json);
        });
}

}  // namespace

void register_operations(nb::module_& module) {
    module.def("import_games", &run_import);
    module.def("add_annotations", &run_add);
    module.def("set_ratings", &run_edit);
    module.def("export_book", &run_export);
    module.def("list_games", &run_list);
    module.def("train", &run_train);
}

}  // namespace binding
