#pragma once

#include <filesystem>
#include <vector>

#include "book/error.hpp"
#include "selection/layered_book.hpp"

namespace bookctl {

/// The files of a layered book.
struct BookPaths {
    std::filesystem::path path{};                            ///< The top layer.
    std::vector<std::filesystem::path> lower_layer_paths{};  ///< Highest first.

    [[nodiscard]] std::vector<std::filesystem::path> get_all_paths() const;
};

/// Write access was requested for a PGN file, an external book or an archive.
class UnwritableFormatError : public book::Error {
public:
    explicit UnwritableFormatError(const std::filesystem::path& path);

    std::filesystem::path path;
};

/// Returns whether `open_book` converts `path` to a temporary, read-only book: it names an external book or
/// an archive.
bool needs_conversion(const std::filesystem::path& path);

/// Opens a native book or, with read access, converts an external book, which may be in an archive.
book::Store open_book(const std::filesystem::path& path, book::Store::Access access);

/// Like `open_book` with read access, but searches a plain Polyglot file in place, so the time does not
/// depend on its size. Such a store has no Chess960 roots.
book::Store open_for_probing(const std::filesystem::path& path);

/// Throws `book::Error` if `store` is one slice of a distributed import.
void reject_slice(book::Store& store);

/// Opens the top layer with `access`, and the lower layers with read access.
book::LayeredBook open_layered_book(const BookPaths& paths,
                                    book::Store::Access access = book::Store::Access::read);

/// Opens each layer with `open_for_probing`.
book::LayeredBook open_layers_for_probing(const BookPaths& paths);

}  // namespace bookctl
