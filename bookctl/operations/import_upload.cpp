#include "operations/import_upload.hpp"

#include <array>
#include <cassert>

#include "formats/registry.hpp"
#include "formats/stored_games/maintenance.hpp"
#include "operations/open_book.hpp"
#include "platform/file.hpp"
#include "storage/atomic_file.hpp"

namespace bookctl {
namespace {

void spool_upload(const ImportUploadOptions& options, const std::filesystem::path& spool_path) {
    const platform::File file = platform::File::create(spool_path, options.name);
    std::uint64_t offset = 0;
    options.read_upload([&](std::string_view bytes) {
        file.write_at(offset, bytes);
        offset += bytes.size();
    });
}

bool has_native_book_signature(const std::filesystem::path& path) {
    std::array<char, 16> prefix{};
    const std::size_t size = platform::File::open(path).read(prefix);
    const formats::Format* format = formats::find_format_by_signature({prefix.data(), size});
    return format != nullptr && format->kind == formats::FormatKind::native_book;
}

book::BookMetadata merge_into_book(book::LayeredBook& output, const std::filesystem::path& other_path,
                                   const formats::ImportOptions& options) {
    const auto report_progress = [&] {
        if (options.on_progress) options.on_progress({formats::ImportProgress::Phase::writing, 0, 0, 0});
    };
    report_progress();
    book::Transaction transaction(output.top(), book::Transaction::Kind::undoable, options.command);
    if (options.precondition) options.precondition(output.top());
    {
        // A book with counts of games that it does not store cannot start to store games.
        const bool drop_games = transaction.metadata().game_count > 0 && !formats::stores_games(output);
        // A second connection reads the book as it was when the write lock was acquired.
        std::array stores{output.top().reopen(book::Store::Access::read),
                          book::Store(other_path, book::Store::Access::read)};
        // The first input supplies the settings, and its ratings take precedence.
        if (transaction.metadata().position_count == 0) std::swap(stores[0], stores[1]);
        book::LayeredBook inputs(std::move(stores[0]));
        inputs.add_lower_layer(std::move(stores[1]));
        formats::merge_books_with_games(transaction, output, inputs, {}, drop_games);
    }
    report_progress();  // The last point at which the caller can cancel.
    const book::BookMetadata metadata = transaction.metadata();
    transaction.commit("1 book merged");
    return metadata;
}

}  // namespace

ImportUploadResult import_upload(const ImportUploadOptions& options) {
    assert(options.read_upload);
    book::LayeredBook output(open_book(options.path, book::Store::Access::write));
    const book::AtomicFile spool(options.path);
    spool_upload(options, spool.path());
    if (!has_native_book_signature(spool.path())) {
        formats::ImportOptions import_options = options.import;
        import_options.undoable = true;
        const formats::Input input = formats::Input::from_named_file(options.name, spool.path());
        return {.report = import_files(output.top(), {input}, import_options)};
    }
    try {
        ImportUploadResult result{.is_merged = true};
        result.report.metadata = merge_into_book(output, spool.path(), options.import);
        return result;
    } catch (const book::Error& error) {
        // An error in the upload is bad input, and the user does not know the path of the staged file.
        std::string message = error.what();
        const std::string spool_name = spool.path().string();
        const std::size_t offset = message.find(spool_name);
        if (offset == std::string::npos) throw;
        throw book::Error(book::ErrorCode::bad_input,
                          message.replace(offset, spool_name.size(), options.name));
    }
}

}  // namespace bookctl
