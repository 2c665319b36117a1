#pragma once

// The file that `split` writes and `gather` reads. docs/file-format.md specifies its layout.

#include "formats/import/game_header.hpp"
#include "formats/io/byte_sink.hpp"
#include "platform/file.hpp"

namespace formats {

/// The first and the last bytes of a split file.
inline constexpr std::string_view kSplitMagic = "bookctl split 2\n";

/// Appends a game and its legal moves to a block.
void encode_game(const GameHeader& game, std::span<const book::Move> moves, book::ByteWriter& block);
/// Decodes the next game of `block`, without checking that its moves are legal.
void decode_game(book::ByteReader& block, GameHeader& game, std::vector<book::Move>& moves);

/// The location and checksum of a block in the file.
struct BlockHandle {
    std::uint64_t offset;
    std::uint64_t size;
    std::uint64_t checksum;
};

class SplitWriter {
public:
    /// With `has_whole_games`, each game must be followed by `book::write_game_record`.
    SplitWriter(ByteSink& out, int parts, int plies, bool has_whole_games);

    /// `part` is 0-based.
    void add(std::size_t part, std::string_view encoded_game);
    void finish();

private:
    struct Part {
        std::string buffer;
        std::vector<BlockHandle> written;
    };

    BlockHandle write(std::string_view bytes);
    void flush(Part& part);

    ByteSink* out_;
    std::uint64_t size_ = 0;
    int plies_;
    bool has_whole_games_;
    std::vector<Part> parts_;
};

/// Reads the blocks of one part only. Throws `book::Error` if the file is truncated, corrupt or not a split
/// file.
class SplitReader {
public:
    /// `part` is 0-based.
    SplitReader(const std::filesystem::path& path, std::size_t part);

    [[nodiscard]] int parts() const noexcept { return parts_; }
    [[nodiscard]] int plies() const noexcept { return plies_; }
    [[nodiscard]] bool has_whole_games() const noexcept { return has_whole_games_; }
    /// Returns the total size of the part's blocks in bytes.
    [[nodiscard]] std::uint64_t get_part_size() const noexcept;

    /// Reads the next block into `block`. Returns false at the end.
    bool next(std::string& block);

private:
    void read(const BlockHandle& handle, std::string& bytes) const;
    [[noreturn]] void throw_corruption_error() const;

    platform::File file_;
    std::uint64_t size_;
    int parts_ = 0;
    int plies_ = 0;
    bool has_whole_games_ = false;
    std::vector<BlockHandle> blocks_;
    std::size_t next_ = 0;
};

}  // namespace formats
