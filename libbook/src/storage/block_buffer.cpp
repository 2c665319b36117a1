#include "storage/block_buffer.hpp"

#include <random>

#include "storage/file_path.hpp"

namespace book {
namespace {

constexpr std::size_t kMaxMemoryBlockCount = (8 << 20) / kBlockBytes;

}  // namespace

bool BlockBuffer::read_block(std::uint32_t block_index, Block& block) const {
    const auto found = slots_.find(block_index);
    if (found == slots_.end()) return false;
    if (found->second < kMaxMemoryBlockCount) {
        block = memory_blocks_[found->second];
    } else {
        spill_file_->read((found->second - kMaxMemoryBlockCount) * kBlockBytes, block);
    }
    return true;
}

void BlockBuffer::write_block(std::uint32_t block_index, const Block& block) {
    const std::size_t slot = slots_.try_emplace(block_index, slots_.size()).first->second;
    if (slot >= kMaxMemoryBlockCount) {
        get_spill_file().write((slot - kMaxMemoryBlockCount) * kBlockBytes, {block.data(), block.size()});
    } else if (slot < memory_blocks_.size()) {
        memory_blocks_[slot] = block;
    } else {
        memory_blocks_.push_back(block);
    }
}

SystemFile& BlockBuffer::get_spill_file() {
    if (spill_file_) return *spill_file_;
    const std::string file_name = "libbook-spill-" + std::to_string(std::random_device{}());
    try {
        return spill_file_.emplace(book_path_.parent_path() / file_name, SystemFile::Mode::temporary, name_);
    } catch (const Error& failure) {
        if (failure.code() != ErrorCode::read_only) throw;
        std::error_code error;
        return spill_file_.emplace(std::filesystem::temp_directory_path(error) / file_name,
                                   SystemFile::Mode::temporary, name_);
    }
}

}  // namespace book
