// An SQLite VFS that consults the fault injector before each call. Loading this module makes it the default.

#include <sqlite3.h>
#include <unistd.h>

#include "injector.hpp"

namespace faults {
namespace {

sqlite3_vfs* real_vfs = nullptr;

/// The wrapped sqlite3_file directly follows this struct in memory.
struct FaultyFile {
    sqlite3_file base;
    const char* name;

    static FaultyFile& from(sqlite3_file* file) { return *reinterpret_cast<FaultyFile*>(file); }
    sqlite3_file* get_real_file() { return reinterpret_cast<sqlite3_file*>(this + 1); }
};

int to_sqlite_status(FaultAction action, int error_status) {
    return action == FaultAction::proceed ? SQLITE_OK
           : action == FaultAction::full  ? SQLITE_FULL
                                          : error_status;
}

template <auto Method, class... Arguments>
auto forward_call(sqlite3_file* file, Arguments... arguments) {
    const ReentrancyGuard guard;
    sqlite3_file* real = FaultyFile::from(file).get_real_file();
    return (real->pMethods->*Method)(real, arguments...);
}

template <auto Method, class... Arguments>
int forward_or_fail(const char* operation, int error_status, sqlite3_file* file, Arguments... arguments) {
    const int status =
        to_sqlite_status(select_fault_action(operation, FaultyFile::from(file).name), error_status);
    return status != SQLITE_OK ? status : forward_call<Method>(file, arguments...);
}

using Methods = sqlite3_io_methods;

int write_file(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const auto write = [&](int count) { return forward_call<&Methods::xWrite>(file, bytes, count, offset); };
    const int status =
        to_sqlite_status(select_fault_action("write", FaultyFile::from(file).name, [&] { write(size / 2); }),
                         SQLITE_IOERR_WRITE);
    return status != SQLITE_OK ? status : write(size);
}

const Methods kFaultyMethods = {
    .iVersion = 2,  // Disables memory-mapped I/O, so that every read goes through xRead.
    .xClose = forward_call<&Methods::xClose>,
    .xRead =
        [](auto... arguments) {
            return forward_or_fail<&Methods::xRead>("read", SQLITE_IOERR_READ, arguments...);
        },
    .xWrite = write_file,
    .xTruncate =
        [](auto... arguments) {
            return forward_or_fail<&Methods::xTruncate>("truncate", SQLITE_IOERR_TRUNCATE, arguments...);
        },
    // The real sync is skipped for speed: SIGKILL does not lose data in the page cache.
    .xSync =
        [](sqlite3_file* file, int /*flags*/) {
            return to_sqlite_status(select_fault_action("sync", FaultyFile::from(file).name),
                                    SQLITE_IOERR_FSYNC);
        },
    .xFileSize =
        [](auto... arguments) {
            return forward_or_fail<&Methods::xFileSize>("size", SQLITE_IOERR_FSTAT, arguments...);
        },
    .xLock =
        [](auto... arguments) {
            return forward_or_fail<&Methods::xLock>("lock", SQLITE_IOERR_LOCK, arguments...);
        },
    .xUnlock = forward_call<&Methods::xUnlock>,
    .xCheckReservedLock = forward_call<&Methods::xCheckReservedLock>,
    .xFileControl = forward_call<&Methods::xFileControl>,
    .xSectorSize = forward_call<&Methods::xSectorSize>,
    .xDeviceCharacteristics = forward_call<&Methods::xDeviceCharacteristics>,
    .xShmMap =
        [](auto... arguments) {
            return forward_or_fail<&Methods::xShmMap>("map", SQLITE_IOERR_SHMMAP, arguments...);
        },
    .xShmLock = forward_call<&Methods::xShmLock>,
    .xShmBarrier = forward_call<&Methods::xShmBarrier>,
    .xShmUnmap = forward_call<&Methods::xShmUnmap>,
    .xFetch = nullptr,
    .xUnfetch = nullptr,
};

int open_file(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags, int* out_flags) {
    FaultyFile& faulty = FaultyFile::from(file);
    faulty = {{nullptr}, name != nullptr ? name : "(temporary)"};
    if (select_fault_action(::access(faulty.name, F_OK) == 0 ? "open" : "create", faulty.name) !=
        FaultAction::proceed)
        return SQLITE_CANTOPEN;
    const ReentrancyGuard guard;
    const int status = real_vfs->xOpen(real_vfs, name, faulty.get_real_file(), flags, out_flags);
    if (faulty.get_real_file()->pMethods != nullptr) file->pMethods = &kFaultyMethods;
    return status;
}

int delete_file(sqlite3_vfs* /*vfs*/, const char* name, int sync_directory) {
    if (select_fault_action(sync_directory != 0 ? "sync-directory" : "delete", name) != FaultAction::proceed)
        return SQLITE_IOERR_DELETE;
    const ReentrancyGuard guard;
    return real_vfs->xDelete(real_vfs, name, sync_directory);
}

[[gnu::constructor]] void register_faulty_vfs() {
    real_vfs = sqlite3_vfs_find(nullptr);
    static sqlite3_vfs vfs = *real_vfs;
    vfs.zName = "faulty";
    vfs.szOsFile += static_cast<int>(sizeof(FaultyFile));
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    sqlite3_vfs_register(&vfs, 1);
}

}  // namespace
}  // namespace faults
