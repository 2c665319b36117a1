#include "operations/import_games.hpp"

#include "formats/io/input_reader.hpp"
#include "formats/io/overwrite_check.hpp"
#include "formats/parallel/thread_limit.hpp"
#include "operations/open_book.hpp"
#include "operations/streamed_export.hpp"

namespace bookctl {

ImportGamesResult import_games(const ImportGamesOptions& options) {
    std::optional<ExportBookOptions> export_options = options.export_options;
    formats::ImportOptions import_options = options.import;
    std::optional<StreamedExport> streamed_export;
    if (export_options) {
        export_options->protected_paths.push_back(options.path);
        export_options->protected_paths.append_range(formats::get_input_paths(expand_inputs(options.inputs)));
        check_export_target(*export_options);
        if (StreamedExport::is_supported(*export_options))
            import_options.move_stream = &streamed_export.emplace(*export_options);
    }
    book::LayeredBook layered_book(open_book(options.path, book::Store::Access::create));
    ImportGamesResult result{.report = import_files(layered_book.top(), options.inputs, import_options)};
    if (options.on_imported) options.on_imported(result.report);
    if (streamed_export && result.report.is_move_stream_complete)
        result.export_result = streamed_export->commit();
    streamed_export.reset();
    if (export_options && !result.export_result) {
        formats::run_with_thread_limit(options.import.threads, [&] {
            result.export_result = export_book(layered_book, *export_options);
        });
    }
    return result;
}

}  // namespace bookctl
