#pragma once

// Holds the games of an import in encoded blocks until it writes the book. Their ids count from 0, because
// the book's number of blocks is known only under the write lock.

#include <atomic>
#include <mutex>

#include "platform/file.hpp"
#include "storage/games/attribute_block.hpp"
#include "storage/games/text_block.hpp"
#include "storage/transaction.hpp"

namespace formats {

/// A temporary file of blocks. The member functions that precede `write` are thread-safe.
class GameSpool {
public:
    explicit GameSpool(const std::filesystem::path& temporary_directory)
        : file_(platform::File::create_temporary(temporary_directory)) {}

    std::uint32_t allocate_block_number() noexcept { return block_count_++; }
    void add_block(std::uint32_t block_number, std::string_view attributes, std::string_view texts);

    /// Appends the blocks to those of the book. Returns the offset that this adds to their game ids.
    /// Precondition: each allocated block has been added.
    book::GameId write(book::Transaction& transaction);

private:
    struct Extent {
        std::uint64_t offset = 0;
        std::size_t size = 0;
    };

    template <book::Table kTable>
    void write_table(book::Transaction& transaction, std::span<const Extent> extents,
                     book::Key first_key) const;

    std::atomic<std::uint32_t> block_count_ = 0;
    std::mutex mutex_;
    platform::File file_;
    std::uint64_t file_size_ = 0;
    // By block number.
    std::vector<Extent> attribute_extents_;
    std::vector<Extent> text_extents_;
};

/// Collects the games of one thread into blocks.
class GameBlockWriter {
public:
    explicit GameBlockWriter(GameSpool& spool) : spool_(&spool) {}

    book::GameId add(const book::GameRecord& game);
    /// Passes an incomplete block to the spool. Call it after the last game.
    void flush();

private:
    GameSpool* spool_;
    std::uint32_t block_number_ = 0;
    book::AttributeBlockBuilder attributes_;
    book::TextBlockBuilder texts_;
};

}  // namespace formats
