#include "storage/book_file.hpp"

#include <cassert>
#include <thread>

#include "storage/file_path.hpp"
#include "storage/legacy_wal.hpp"

namespace book {
namespace {

namespace fs = std::filesystem;

/// Returns the time since the last change of a file.
std::chrono::nanoseconds compute_age(const FileStatus& status) noexcept {
    return std::chrono::system_clock::now().time_since_epoch() - status.change_time;
}

/// Returns the name that SQLite gives a companion file, which is next to the target of a symbolic link.
fs::path get_companion_path(const fs::path& path, std::string_view suffix) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    return append_suffix(error ? path : target, suffix);
}

}  // namespace

BookFile::BookFile(fs::path path, std::string name)
    : path_(std::move(path)),
      file_(path_, SystemFile::Mode::read, std::move(name)),
      opened_status_(file_.get_status()) {}

FileStatus BookFile::follow_path() {
    const std::optional<FileStatus> status = find_file_status(path_);
    // While the path has no file, as during a rebuild, an engine continues with the last one.
    if (!status) return file_.get_status();
    if (status->is_same_file(opened_status_)) return *status;
    reopen_file();
    return opened_status_;
}

void BookFile::reopen_file() {
    SystemFile file(path_, SystemFile::Mode::read, file_.name());
    opened_status_ = file.get_status();
    file_ = std::move(file);
}

bool BookFile::refresh_state(const FileStatus& status) {
    // Timestamps are coarse, up to 2 s on FAT, so a second write soon after the first may not change them.
    // Windows can defer their update until the writer closes the file.
#ifdef _WIN32
    constexpr auto kConclusiveAge = std::chrono::nanoseconds::max();
#else
    constexpr std::chrono::seconds kConclusiveAge{3};
#endif
    if (status == status_ && (wal_path_.empty() || find_file_status(wal_path_) == wal_status_)) {
        if (is_status_conclusive_ && !has_reader_lock_ && !writable_file_) return false;
        is_status_conclusive_ = compute_age(status) > kConclusiveAge;
        if (FileHeader(file_) == file_header_) return false;
    }
    status_.reset();
    is_status_conclusive_ = false;
    wait_for_complete_file();
    load_state();
    return true;
}

/// `cp` truncates its target and then fills it. This waits briefly for a copy that is in progress.
void BookFile::wait_for_complete_file() const {
    constexpr std::chrono::milliseconds kTimeout{100};
    const auto deadline = std::chrono::steady_clock::now() + kTimeout;
    while (std::chrono::steady_clock::now() < deadline) {
        const FileHeader header(file_);
        const FileStatus status = file_.get_status();
        const bool is_truncated =
            header.is_book() ? status.size < header.get_database_size() : header == FileHeader();
        if (!is_truncated || compute_age(status) > kTimeout) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

void BookFile::load_state() {
    // Each step of a commit changes the header, so an unchanged header validates what was read in between.
    for (;;) {
        file_header_ = FileHeader(file_);
        const FileStatus status = file_.get_status();
        size_ = status.size;
        try {
            load_logs();
        } catch (const Error&) {
            if (FileHeader(file_) == file_header_) throw;
            continue;
        }
        if (FileHeader(file_) != file_header_) continue;
        content_ids_ = database_header_.get_content_ids();
        if (content_ids_.commit == 0) {
            const std::uint64_t id =
                status.compute_hash() + wal_status_.value_or(FileStatus{}).compute_hash();
            content_ids_ = {id, id, id};
        }
        status_ = status;
        return;
    }
}

void BookFile::load_logs() {
    log_ = {};
    wal_path_.clear();
    wal_status_.reset();
    wal_blocks_.clear();
    database_header_ = file_header_;
    if (file_header_.has_log()) {
        log_ = read_log_index(file_, file_header_);
        size_ = std::uint64_t{log_.database_block_count} * kBlockBytes;
        Block block;
        if (const auto found = log_.locations.find(0); found != log_.locations.end()) {
            file_.read(std::uint64_t{found->second} * kBlockBytes, block);
            database_header_ = FileHeader(block);
        }
    } else if (file_header_.is_book() && file_header_.is_wal_mode()) {
        wal_path_ = get_companion_path(path_, "-wal");
        wal_status_ = find_file_status(wal_path_);
        if (wal_status_)
            wal_blocks_ = read_wal_blocks({wal_path_, SystemFile::Mode::read, file_.name() + "-wal"});
        if (wal_blocks_.contains(0)) {
            database_header_ = FileHeader(wal_blocks_.at(0));
            size_ = database_header_.get_database_size();
        }
    }
    database_header_.copy_log_fields({});
    database_header_.clear_wal_mode();
}

void BookFile::lock_reader(std::chrono::milliseconds timeout) {
    if (file_.is_inherited()) {
        // Without a file at the path, the reads stay optimistic.
        if (!find_file_status(path_)) return;
        reopen_file();
    }
    if (!file_.try_lock(kReaderLock, SystemFile::LockType::shared, timeout))
        throw make_busy_error(file_.name());
    has_reader_lock_ = true;
}

bool BookFile::begin_read(std::chrono::milliseconds timeout) {
    const FileStatus status = follow_path();
    lock_reader(timeout);
    return refresh_state(status.is_same_file(opened_status_) ? status : opened_status_);
}

bool BookFile::begin_optimistic_read() {
    return refresh_state(follow_path());
}

void BookFile::lock_writer(std::chrono::milliseconds timeout) {
    for (;;) {
        writable_file_.emplace(path_, SystemFile::Mode::write, file_.name());
        if (!writable_file_->try_lock(kWriterLock, SystemFile::LockType::exclusive, timeout))
            throw make_busy_error(file_.name());
        // The file may have been replaced during the wait.
        const std::optional<FileStatus> status = find_file_status(path_);
        if (status && status->is_same_file(writable_file_->get_status())) return;
        unlock_writer();
    }
}

bool BookFile::begin_write(std::chrono::milliseconds timeout) {
    constexpr std::chrono::seconds kOlderProgramTimeout{1};
    assert(!writable_file_);
    try {
        lock_writer(timeout);
        if (const FileHeader header(*writable_file_);
            header.is_wal_mode() &&
            !writable_file_->try_lock(kSqliteReaderLock, SystemFile::LockType::exclusive,
                                      kOlderProgramTimeout)) {
            throw Error(ErrorCode::busy, file_.name() +
                                             " is open in a program that uses libbook 1.0 or SQLite; close "
                                             "that program, so that the book can be migrated");
        }
        bool has_changed = false;
        if (has_reader_lock_) {
            if (FileHeader(file_) != file_header_) throw make_busy_error(file_.name());
            status_ = file_.get_status();
        } else {
            has_changed = refresh_state(follow_path());
        }
        if (!writable_file_->get_status().is_same_file(opened_status_))
            throw make_replaced_error(file_.name());
        modified_blocks_.emplace(path_, file_.name());
        return has_changed;
    } catch (...) {
        unlock_writer();
        throw;
    }
}

void BookFile::check_path_unchanged() const {
    const std::optional<FileStatus> status = find_file_status(path_);
    if (!status || !status->is_same_file(opened_status_)) throw make_replaced_error(file_.name());
}

void BookFile::commit(bool has_new_moves, bool continues_reading) {
    assert(writable_file_ && modified_blocks_ && status_);
    for (const auto& [block_index, block] : wal_blocks_) {
        if (!modified_blocks_->slots().contains(block_index))
            modified_blocks_->write_block(block_index, block);
    }
    Block first_block;
    read_block(0, first_block);
    FileHeader new_header(first_block);
    new_header.clear_wal_mode();
    new_header.renew_content_ids(has_new_moves);
    new_header.copy_to(first_block);
    modified_blocks_->write_block(0, first_block);

    // A copy over the file can have the same header and size, and yet have been read while incomplete.
    if (file_.get_status().modification_time != status_->modification_time)
        throw make_replaced_error(file_.name());
    const std::array obsolete_paths{get_companion_path(path_, "-wal"), get_companion_path(path_, "-shm"),
                                    get_companion_path(path_, "-closing")};
    LogWriter log_writer(*writable_file_, file_header_, log_, std::exchange(status_, {})->size);
    log_writer.append(*modified_blocks_,
                      static_cast<std::uint32_t>(count_blocks(new_header.get_database_size())));
    check_path_unchanged();
    log_writer.commit();

    modified_blocks_.reset();
    wal_blocks_.clear();
    read_ahead_ = {};
    database_header_ = new_header;
    content_ids_ = new_header.get_content_ids();
    size_ = new_header.get_database_size();
    unlock_reader();
    try {
        log_writer.checkpoint();
    } catch (const std::exception&) {
        // The transaction is committed, and the next one repeats the checkpoint.
        writable_file_->unlock(kReaderLock);
    }
    std::error_code ignored;
    for (const fs::path& path : obsolete_paths) fs::remove(path, ignored);
    try {
        if (continues_reading) lock_reader({});
    } catch (const Error&) {
        has_reader_lock_ = false;  // The remaining reads are optimistic.
    }
    unlock_writer();
}

void BookFile::unlock_reader() noexcept {
    if (std::exchange(has_reader_lock_, false)) file_.unlock(kReaderLock);
}

void BookFile::unlock_writer() noexcept {
    if (!writable_file_) return;
    // Closing would not release the locks while a forked child has the descriptor.
    writable_file_->unlock(kSqliteReaderLock);
    writable_file_->unlock(kWriterLock);
    writable_file_.reset();
}

void BookFile::end_transaction() noexcept {
    if (modified_blocks_) status_.reset();
    read_ahead_ = {};
    modified_blocks_.reset();
    unlock_writer();
    unlock_reader();
}

bool BookFile::is_state_readable() const {
    const FileHeader header(file_);
    if (!has_reader_lock_ && !writable_file_) return header == file_header_;
    // A lock allows commits, and a checkpoint of this state. Any other change is a copy over the file.
    const std::uint64_t commit_id = header.get_content_ids().commit;
    return commit_id == file_header_.get_content_ids().commit ||
           commit_id == database_header_.get_content_ids().commit;
}

std::size_t BookFile::read_validated(std::uint64_t location, std::span<char> buffer) const {
    const std::size_t byte_count = file_.read(location * kBlockBytes, buffer);
    const bool is_truncated =
        byte_count < kBlockBytes && status_ && (location + 1) * kBlockBytes <= status_->size;
    if (is_truncated || !is_state_readable()) throw make_replaced_error(file_.name());
    return byte_count;
}

void BookFile::read_unlogged_block(std::uint32_t block_index, Block& block) const {
    constexpr std::size_t kReadAheadBlockCount = 16;
    constexpr std::uint32_t kMaxGap = 3;
    constexpr int kMinAscendingCount = 4;
    ReadAhead& state = read_ahead_;
    // Unsigned differences wrap, so a lower index is out of range.
    const bool is_ascending = block_index - std::exchange(state.last_index, block_index) - 1 <= kMaxGap;
    if (block_index - state.first_index >= state.block_count) {
        state.ascending_count = is_ascending ? state.ascending_count + 1 : 0;
        if (state.ascending_count < kMinAscendingCount) {
            read_validated(block_index, block);
            return;
        }
        // If this read fails, a retry reads the block alone.
        state = {};
        read_ahead_buffer_.resize(kReadAheadBlockCount * kBlockBytes);
        const std::size_t byte_count = read_validated(block_index, read_ahead_buffer_);
        state = {block_index, kMinAscendingCount, block_index, byte_count / kBlockBytes};
    }
    read_ahead_buffer_.copy(block.data(), kBlockBytes, (block_index - state.first_index) * kBlockBytes);
}

void BookFile::read_block(std::uint32_t block_index, Block& block) const {
    if (modified_blocks_ && modified_blocks_->read_block(block_index, block)) return;
    if (const auto wal_block = wal_blocks_.find(block_index); wal_block != wal_blocks_.end()) {
        block = wal_block->second;
    } else if (const auto logged = log_.locations.find(block_index); logged != log_.locations.end()) {
        read_validated(logged->second, block);
    } else {
        read_unlogged_block(block_index, block);
    }
    if (block_index == 0) database_header_.copy_to(block);
}

void BookFile::write_block(std::uint32_t block_index, const Block& block) {
    assert(modified_blocks_);
    modified_blocks_->write_block(block_index, block);
}

}  // namespace book
