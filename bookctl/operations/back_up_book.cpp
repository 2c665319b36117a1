#include "operations/back_up_book.hpp"

#include <span>

#include "formats/io/overwrite_check.hpp"
#include "storage/backup.hpp"

namespace bookctl {

BackupResult back_up_book(const BackupOptions& options) {
    formats::check_overwrite(options.target, std::span(&options.path, 1), /*force=*/true);
    if (!options.force && std::filesystem::exists(options.target))
        throw formats::ProtectedFileError(options.target.string() + " exists; choose another name");
    return {book::copy_book(options.path, options.target, options.force)};
}

}  // namespace bookctl
