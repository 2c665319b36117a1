#include "storage/book_vfs.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <new>

#include "storage/book_file.hpp"
#include "storage/staged_file.hpp"

namespace book {
namespace {

constexpr int kAttachFileOpcode = Database::kTakeExceptionOpcode + 1;
constexpr int kAttachStagedFileOpcode = kAttachFileOpcode + 1;

struct VfsFile : sqlite3_file {
    // At most one is set. While SQLite opens the database, neither is, and the file reads as empty.
    BookFile* book_file = nullptr;
    StagedFile* staged_file = nullptr;
    std::exception_ptr exception{};
};

VfsFile& to_vfs_file(sqlite3_file* file) noexcept {
    return *static_cast<VfsFile*>(file);
}

/// Calls `action()`. An exception cannot pass through SQLite, so it is stored and `SQLITE_IOERR` is returned.
template <class Action>
int run_vfs_action(VfsFile& file, Action action) noexcept try {
    action();
    return SQLITE_OK;
} catch (...) {
    file.exception = std::current_exception();
    return SQLITE_IOERR;
}

/// Calls `transfer(block_index, offset_in_block, offset_in_buffer, byte_count)` for each block of a byte
/// range.
template <class Transfer>
int transfer_blocks(VfsFile& file, sqlite3_int64 offset, int size, Transfer transfer) noexcept {
    return run_vfs_action(file, [&] {
        for (std::size_t done = 0; done < static_cast<std::size_t>(size);) {
            const std::uint64_t position = static_cast<std::uint64_t>(offset) + done;
            const auto offset_in_block = static_cast<std::size_t>(position % kBlockBytes);
            const std::size_t count =
                std::min(kBlockBytes - offset_in_block, static_cast<std::size_t>(size) - done);
            transfer(static_cast<std::uint32_t>(position / kBlockBytes), offset_in_block, done, count);
            done += count;
        }
    });
}

int read_vfs_file(sqlite3_file* base, void* buffer, int size, sqlite3_int64 offset) {
    VfsFile& file = to_vfs_file(base);
    if (file.staged_file != nullptr) {
        const std::span bytes(static_cast<char*>(buffer), static_cast<std::size_t>(size));
        return run_vfs_action(file,
                              [&] { file.staged_file->read(static_cast<std::uint64_t>(offset), bytes); });
    }
    if (file.book_file == nullptr) {
        std::memset(buffer, 0, static_cast<std::size_t>(size));
        return SQLITE_IOERR_SHORT_READ;
    }
    // SQLite reads the change counter at the start of each transaction, which must not cost a system call.
    const bool is_in_header = offset + size <= static_cast<sqlite3_int64>(FileHeader::kSize);
    return transfer_blocks(file, offset, size, [&](auto block_index, auto source, auto target, auto count) {
        Block block;
        is_in_header ? file.book_file->database_header().copy_to(block)
                     : file.book_file->read_block(block_index, block);
        std::memcpy(static_cast<char*>(buffer) + target, &block[source], count);
    });
}

int write_vfs_file(sqlite3_file* base, const void* bytes, int size, sqlite3_int64 offset) {
    VfsFile& file = to_vfs_file(base);
    if (file.staged_file != nullptr) {
        const std::string_view view(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
        return run_vfs_action(file,
                              [&] { file.staged_file->write(static_cast<std::uint64_t>(offset), view); });
    }
    BookFile& book_file = *file.book_file;
    book_file.resize(std::max(book_file.size(), static_cast<std::uint64_t>(offset + size)));
    const auto write_part = [&](auto block_index, auto target, auto source, auto count) {
        Block block;
        if (count < kBlockBytes) book_file.read_block(block_index, block);
        std::memcpy(&block[target], static_cast<const char*>(bytes) + source, count);
        book_file.write_block(block_index, block);
    };
    return transfer_blocks(file, offset, size, write_part);
}

int control_vfs_file(sqlite3_file* base, int opcode, void* argument) {
    VfsFile& file = to_vfs_file(base);
    if (opcode == kAttachFileOpcode) {
        file.book_file = static_cast<BookFile*>(argument);
    } else if (opcode == kAttachStagedFileOpcode) {
        file.staged_file = static_cast<StagedFile*>(argument);
    } else if (opcode == Database::kTakeExceptionOpcode) {
        *static_cast<std::exception_ptr*>(argument) = std::exchange(file.exception, nullptr);
    } else {
        return SQLITE_NOTFOUND;
    }
    return SQLITE_OK;
}

constexpr sqlite3_io_methods make_io_methods() noexcept {
    sqlite3_io_methods methods{};
    methods.iVersion = 1;
    methods.xClose = [](sqlite3_file* file) {
        to_vfs_file(file).~VfsFile();
        return SQLITE_OK;
    };
    methods.xRead = read_vfs_file;
    methods.xWrite = write_vfs_file;
    methods.xTruncate = [](sqlite3_file* base, sqlite3_int64 size) {
        VfsFile& file = to_vfs_file(base);
        const auto new_size = static_cast<std::uint64_t>(size);
        return run_vfs_action(file, [&] {
            file.staged_file != nullptr ? file.staged_file->truncate(new_size)
                                        : file.book_file->resize(new_size);
        });
    };
    methods.xFileSize = [](sqlite3_file* base, sqlite3_int64* size) {
        const VfsFile& file = to_vfs_file(base);
        *size = static_cast<sqlite3_int64>(file.staged_file != nullptr ? file.staged_file->size()
                                                                       : file.book_file->size());
        return SQLITE_OK;
    };
    methods.xSync = methods.xLock = methods.xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; };
    methods.xCheckReservedLock = [](sqlite3_file*, int* is_reserved) {
        *is_reserved = 0;
        return SQLITE_OK;
    };
    methods.xFileControl = control_vfs_file;
    methods.xSectorSize = [](sqlite3_file*) { return static_cast<int>(kBlockBytes); };
    methods.xDeviceCharacteristics = [](sqlite3_file*) { return 0; };
    return methods;
}

constexpr sqlite3_io_methods kIoMethods = make_io_methods();

int open_vfs_file(sqlite3_vfs* /*vfs*/, const char* /*name*/, sqlite3_file* file, int flags, int* out_flags) {
    file->pMethods = nullptr;
    if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
    new (file) VfsFile{{&kIoMethods}};
    if (out_flags != nullptr) *out_flags = flags;
    return SQLITE_OK;
}

/// Unregisters the VFS when libbook is unloaded, because SQLite may stay loaded.
struct VfsRegistration {
    sqlite3_vfs vfs;
    std::array<char, 32> name{};

    VfsRegistration() : vfs(*sqlite3_vfs_find(nullptr)) {
        // A process can contain several copies of libbook.
        sqlite3_snprintf(static_cast<int>(name.size()), name.data(), "libbook-%p", static_cast<void*>(this));
        vfs.zName = name.data();
        vfs.szOsFile = sizeof(VfsFile);
        vfs.xOpen = open_vfs_file;
        vfs.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
        vfs.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) {
            *exists = 0;
            return SQLITE_OK;
        };
        vfs.xFullPathname = [](sqlite3_vfs*, const char* path, int capacity, char* full_path) {
            sqlite3_snprintf(capacity, full_path, "%s", path);
            return SQLITE_OK;
        };
        sqlite3_vfs_register(&vfs, 0);
    }
    VfsRegistration(const VfsRegistration&) = delete;
    VfsRegistration& operator=(const VfsRegistration&) = delete;
    ~VfsRegistration() { sqlite3_vfs_unregister(&vfs); }
};

/// `attach_opcode` gives the type of `file`.
Database open_vfs_database(int attach_opcode, void* file, const std::string& name) {
    static VfsRegistration registration;
    // A host's static destructors can still use a book after `registration` is destroyed.
    if (sqlite3_vfs_find(registration.vfs.zName) == nullptr) sqlite3_vfs_register(&registration.vfs, 0);
    Database database("book", SQLITE_OPEN_READWRITE | SQLITE_OPEN_PRIVATECACHE, name, registration.vfs.zName);
    database.check_status(sqlite3_file_control(database.handle(), "main", attach_opcode, file));
    return database;
}

}  // namespace

Database open_database(BookFile& file, const std::string& name) {
    return open_vfs_database(kAttachFileOpcode, &file, name);
}

Database open_database(StagedFile& file, const std::string& name) {
    return open_vfs_database(kAttachStagedFileOpcode, &file, name);
}

}  // namespace book
