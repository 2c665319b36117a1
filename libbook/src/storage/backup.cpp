#include "storage/backup.hpp"

#include <algorithm>

#include "storage/connection.hpp"
#include "storage/integrity_check.hpp"
#include "storage/raw_access.hpp"

namespace book {
namespace {

/// Returns the number of bytes written to the new file `target`.
std::uint64_t write_snapshot(Store& store, const std::filesystem::path& target, const std::string& name) {
    constexpr std::size_t kBufferBytes = 1 << 20;
    const Snapshot snapshot(store);
    const BookFile& book_file = RawAccess::get_connection(store).file();
    SystemFile output(target, SystemFile::Mode::create, name);
    // The copy of a private book is private too. Some file systems have no permissions.
    std::error_code error;
    const std::filesystem::perms permissions = std::filesystem::status(store.path(), error).permissions();
    if (!error)
        std::filesystem::permissions(target, permissions | std::filesystem::perms::owner_write, error);

    const std::uint64_t block_count =
        count_blocks(std::min(book_file.size(), book_file.database_header().get_database_size()));
    std::uint64_t size = 0;
    std::string buffer;
    Block block;
    for (std::uint32_t block_index = 0; block_index < block_count; ++block_index) {
        book_file.read_block(block_index, block);
        buffer.append(block.data(), block.size());
        if (buffer.size() < kBufferBytes && block_index + 1 < block_count) continue;
        output.write(size, buffer);
        size += buffer.size();
        buffer.clear();
    }
    output.sync();
    return size;
}

}  // namespace

std::uint64_t copy_book(const std::filesystem::path& source, const std::filesystem::path& target,
                        bool replaces_target) {
    Store store(source, Store::Access::read);
    AtomicFile staged_file(target);
    const std::uint64_t size = write_snapshot(store, staged_file.path(), to_utf8(target));
    if (Store copy(staged_file.path(), Store::Access::read); !check_integrity(copy).empty())
        throw make_corruption_error(store.name(), "its copy fails verification, so no backup was written");
    if (replaces_target) {
        staged_file.replace_target();
    } else if (!staged_file.create_target()) {
        throw Error(ErrorCode::already_exists, "another process created " + to_utf8(target));
    }
    return size;
}

}  // namespace book
