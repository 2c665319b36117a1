#include "operations/open_book.hpp"

#include "formats/import/archived_books.hpp"
#include "formats/import/external_book.hpp"
#include "formats/registry.hpp"
#include "formats/split/slices.hpp"
#include "storage/polyglot_file.hpp"

namespace bookctl {
namespace {

book::LayeredBook add_lower_layers(book::Store top, const BookPaths& paths,
                                   book::Store (*open_layer)(const std::filesystem::path&)) {
    book::LayeredBook layered_book(std::move(top));
    for (const std::filesystem::path& path : paths.lower_layer_paths)
        layered_book.add_lower_layer(open_layer(path));
    for (book::Store& store : layered_book.layers()) reject_slice(store);
    return layered_book;
}

}  // namespace

std::vector<std::filesystem::path> BookPaths::get_all_paths() const {
    std::vector<std::filesystem::path> paths = lower_layer_paths;
    paths.push_back(path);
    return paths;
}

UnwritableFormatError::UnwritableFormatError(const std::filesystem::path& file_path)
    : Error(book::ErrorCode::invalid_argument, file_path.string() + " is not a writable book"),
      path(file_path) {}

bool needs_conversion(const std::filesystem::path& path) {
    return formats::is_external_book(path) || formats::has_archive_extension(path);
}

book::Store open_book(const std::filesystem::path& path, book::Store::Access access) {
    if (access != book::Store::Access::read &&
        (needs_conversion(path) || has_format_kind(path, formats::FormatKind::games)))
        throw UnwritableFormatError(path);
    if (!needs_conversion(path)) return {path, access};
    return formats::has_archive_extension(path) ? formats::open_archived_book(path)
                                                : formats::open_external_book(path);
}

book::Store open_for_probing(const std::filesystem::path& path) {
    return book::PolyglotFile::is_polyglot_path(path) ? book::Store::open_for_probing(path)
                                                      : open_book(path, book::Store::Access::read);
}

void reject_slice(book::Store& store) {
    if (store.is_new() || store.get_setting(formats::kSliceSetting).empty()) return;
    throw book::Error(book::ErrorCode::bad_input,
                      store.name() + " was written by `bookctl reduce`; join it with `bookctl concatenate`");
}

book::LayeredBook open_layered_book(const BookPaths& paths, book::Store::Access access) {
    return add_lower_layers(open_book(paths.path, access), paths, [](const std::filesystem::path& path) {
        return open_book(path, book::Store::Access::read);
    });
}

book::LayeredBook open_layers_for_probing(const BookPaths& paths) {
    return add_lower_layers(open_for_probing(paths.path), paths, open_for_probing);
}

}  // namespace bookctl
