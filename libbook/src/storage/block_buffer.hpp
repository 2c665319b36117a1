#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>

#include "storage/file_header.hpp"
#include "storage/system_file.hpp"

namespace book {

/// The blocks that a transaction has modified: in memory up to a limit, and then in a temporary file.
class BlockBuffer {
public:
    /// The temporary file is created next to `book_path` if possible. `name` appears in error messages.
    BlockBuffer(std::filesystem::path book_path, std::string name)
        : book_path_(std::move(book_path)), name_(std::move(name)) {}

    /// The keys are the indexes of the modified blocks.
    [[nodiscard]] const std::map<std::uint32_t, std::size_t>& slots() const noexcept { return slots_; }
    /// Returns false if the block `block_index` is not modified.
    bool read_block(std::uint32_t block_index, Block& block) const;
    void write_block(std::uint32_t block_index, const Block& block);

private:
    SystemFile& get_spill_file();

    std::filesystem::path book_path_;
    std::string name_;
    std::map<std::uint32_t, std::size_t> slots_;  ///< Slots past `memory_blocks_` are in `spill_file_`.
    std::deque<Block> memory_blocks_;
    std::optional<SystemFile> spill_file_;
};

}  // namespace book
