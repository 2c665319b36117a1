#include "storage/commit_log.hpp"

#include <algorithm>
#include <cassert>
#include <functional>

#include "base/bytes.hpp"
#include "base/crc32.hpp"
#include "storage/file_path.hpp"

namespace book {
namespace {

constexpr std::size_t kMaxRunBytes = 1 << 20;

std::string encode_log_index(const LogIndex& index) {
    ByteWriter body;
    body.write_fixed(static_cast<std::uint32_t>(index.locations.size()));
    body.write_fixed(index.database_block_count);
    for (const auto& [block_index, location] : index.locations) {
        body.write_fixed(block_index);
        body.write_fixed(location);
    }
    ByteWriter checksum;
    checksum.write_fixed(compute_crc32(body.view()));
    return std::string(checksum.view()).append(body.view());
}

/// Combines the writes of consecutive blocks.
class BlockRunWriter {
public:
    using WriteRun = std::function<void(std::uint64_t offset, std::string_view bytes)>;

    explicit BlockRunWriter(WriteRun write_run) : write_run_(std::move(write_run)) {}

    void write_block(std::uint64_t location, const Block& block) {
        if (location * kBlockBytes != offset_ + run_.size() || run_.size() >= kMaxRunBytes) flush();
        if (run_.empty()) offset_ = location * kBlockBytes;
        run_.append(block.data(), block.size());
    }
    void flush() {
        if (!run_.empty()) write_run_(offset_, run_);
        run_.clear();
    }

private:
    WriteRun write_run_;
    std::uint64_t offset_ = 0;
    std::string run_;
};

}  // namespace

Error make_replaced_error(const std::string& name) {
    return {ErrorCode::busy, name + " was replaced, renamed or deleted while it was in use; try again"};
}

LogIndex read_log_index(const SystemFile& file, const FileHeader& header) {
    constexpr std::size_t kIndexHeaderBytes = 12;
    constexpr std::size_t kEntryBytes = 8;
    assert(header.has_log());
    const auto require = [&](bool condition) {
        if (!condition) throw make_corruption_error(file.name(), "its commit log is invalid or truncated");
    };
    const std::uint64_t selector = header.get_field(FileHeader::kLogSelector);
    const std::size_t slot_index = selector == FileHeader::kSlotSelectors[0] ? 0 : 1;
    require(selector == FileHeader::kSlotSelectors[slot_index]);
    const std::uint64_t offset = header.get_field(FileHeader::kLogSlots[slot_index]) * kBlockBytes;

    std::string bytes(kIndexHeaderBytes, '\0');
    require(file.read(offset, bytes) == bytes.size());
    ByteReader in(bytes);
    const auto checksum = in.read_fixed<std::uint32_t>();
    const std::size_t entry_count = in.read_fixed<std::uint32_t>();
    LogIndex index{in.read_fixed<std::uint32_t>()};
    const std::uint64_t size = kIndexHeaderBytes + std::uint64_t{entry_count} * kEntryBytes;
    require(offset + size <= file.get_status().size && index.database_block_count <= offset / kBlockBytes);
    bytes.resize(static_cast<std::size_t>(size));
    file.read(offset, bytes);
    require(checksum == compute_crc32(std::string_view(bytes).substr(sizeof checksum)));
    for (in = ByteReader(std::string_view(bytes).substr(kIndexHeaderBytes)); !in.at_end();) {
        const auto block_index = in.read_fixed<std::uint32_t>();
        index.locations.emplace_hint(index.locations.end(), block_index, in.read_fixed<std::uint32_t>());
    }
    return index;
}

void LogWriter::check_file_unchanged() const {
    if (FileHeader(*file_) != *header_ || file_->get_status().size != file_size_)
        throw make_replaced_error(file_->name());
}

void LogWriter::append(const BlockBuffer& blocks, std::uint32_t database_block_count) {
    const std::uint64_t old_file_size = file_size_;
    new_index_ = {database_block_count, index_->locations};
    is_large_ = blocks.slots().size() * kBlockBytes >= kMaxRunBytes;
    try {
        write_log(blocks);
    } catch (const Error& failure) {
        // Returns the space to a full disk, unless the file now belongs to another book.
        if (failure.code() == ErrorCode::io) file_->truncate(old_file_size);
        throw;
    }
}

void LogWriter::write_log(const BlockBuffer& blocks) {
    const auto write_run = [this](std::uint64_t offset, std::string_view bytes) {
        check_file_unchanged();
        file_->write(offset, bytes);
        file_size_ = std::max(file_size_, offset + bytes.size());
    };
    const auto end_block = static_cast<std::uint32_t>(count_blocks(file_size_));
    const std::uint32_t database_end = new_index_.database_block_count;
    std::map<std::uint32_t, std::uint32_t>& locations = new_index_.locations;
    locations.erase(locations.lower_bound(database_end), locations.end());
    BlockRunWriter writer(write_run);
    Block block;
    // No reader uses the blocks after the end of the file, so those go directly to their final offsets.
    for (const auto& [block_index, slot] : blocks.slots()) {
        if (block_index < end_block || block_index >= database_end) continue;
        blocks.read_block(block_index, block);
        writer.write_block(block_index, block);
    }
    std::uint32_t next_location = std::max(end_block, database_end);
    for (const auto& [block_index, slot] : blocks.slots()) {
        if (block_index >= std::min(end_block, database_end)) break;
        blocks.read_block(block_index, block);
        writer.write_block(locations[block_index] = next_location++, block);
    }
    // If the database has grown over an earlier log, the checkpoint would overwrite that log's blocks.
    for (auto& [block_index, location] : locations) {
        if (location >= database_end) continue;
        file_->read(std::uint64_t{location} * kBlockBytes, block);
        writer.write_block(location = next_location++, block);
    }
    writer.flush();
    write_run(std::uint64_t{next_location} * kBlockBytes, encode_log_index(new_index_));
    new_slot_index_ = header_->get_field(FileHeader::kLogSelector) == FileHeader::kSlotSelectors[0] ? 1 : 0;
    header_->write_field(*file_, FileHeader::kLogSlots[new_slot_index_], next_location);
    file_->sync();
}

void LogWriter::commit() {
    check_file_unchanged();
    const std::uint64_t old_selector = header_->get_field(FileHeader::kLogSelector);
    const std::uint64_t new_selector = FileHeader::kSlotSelectors[new_slot_index_];
    header_->write_field(*file_, FileHeader::kLogSelector, new_selector);
    try {
        file_->sync();
    } catch (const Error&) {
        // The appended blocks stay, because a reader may already be using them.
        header_->write_field(*file_, FileHeader::kLogSelector, old_selector);
        throw;
    }
    *index_ = std::move(new_index_);
}

void LogWriter::checkpoint() {
    // A later commit checkpoints whatever this one leaves, so only a large log justifies a longer wait.
    const std::chrono::milliseconds timeout(is_large_ ? 500 : 10);
    if (!file_->try_lock(kReaderLock, SystemFile::LockType::exclusive, timeout)) return;
    // Readers that start from now on use the log, and do not read the blocks that are overwritten.
    file_->unlock(kReaderLock);
    copy_log_to_database();
    file_->sync();

    if (!file_->try_lock(kReaderLock, SystemFile::LockType::exclusive, timeout)) return;
    check_file_unchanged();
    header_->write_field(*file_, FileHeader::kLogSelector, 0);
    file_->unlock(kReaderLock);
    index_->locations.clear();
    file_->sync();
    check_file_unchanged();
    file_->truncate(std::uint64_t{index_->database_block_count} * kBlockBytes);
}

void LogWriter::copy_log_to_database() {
    FileHeader new_header = *header_;
    BlockRunWriter writer([&](std::uint64_t offset, std::string_view bytes) {
        check_file_unchanged();
        file_->write(offset, bytes);
        *header_ = new_header;
    });
    Block block;
    for (const auto& [block_index, location] : index_->locations) {
        file_->read(std::uint64_t{location} * kBlockBytes, block);
        if (block_index == 0) {
            new_header = FileHeader(block);
            new_header.copy_log_fields(*header_);
            new_header.copy_to(block);
        }
        writer.write_block(block_index, block);
    }
    writer.flush();
}

}  // namespace book
