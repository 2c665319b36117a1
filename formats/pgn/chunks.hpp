#pragma once

#include "formats/io/input_reader.hpp"
#include "formats/pgn/reader.hpp"

namespace formats {

/// Throws `EncodingError` if `prefix`, the decoded start of the input `name`, is UTF-16 or UTF-32.
void reject_unmarked_utf16(const std::string& name, std::string_view prefix);

/// Consecutive complete games from one input, which can be parsed independently.
class Chunk {
public:
    [[nodiscard]] std::string_view text() const noexcept { return {buffer_.data(), size_}; }
    [[nodiscard]] const std::string& file() const noexcept { return file_; }
    [[nodiscard]] const TextOptions& text_options() const noexcept { return text_options_; }
    [[nodiscard]] bool ends_file() const noexcept { return ends_file_; }

private:
    friend class ChunkSplitter;

    std::string buffer_;
    std::size_t size_ = 0;
    std::string file_;
    TextOptions text_options_;
    bool ends_file_ = false;
};

/// Splits PGN inputs into chunks. The boundaries depend only on the text and the chunk size.
class ChunkSplitter {
public:
    /// The maximum size in bytes of a game, or of text between games.
    static constexpr std::size_t kMaxGameSize = std::size_t{32} << 20;
    /// Small enough to stay in the CPU cache between reading and parsing.
    static constexpr std::size_t kDefaultChunkSize = std::size_t{128} << 10;

    explicit ChunkSplitter(InputList inputs, std::size_t chunk_bytes = kDefaultChunkSize,
                           BookMemberHandler on_book_member = {})
        : input_reader_(std::move(inputs), InputReader::Content::text, std::move(on_book_member)),
          chunk_bytes_(chunk_bytes) {}

    /// Reads the next chunk into `chunk`. Returns false at the end. Throws `book::Error` if an input is not
    /// PGN.
    bool next(Chunk& chunk);
    [[nodiscard]] InputReader& input_reader() noexcept { return input_reader_; }

private:
    InputReader input_reader_;
    std::size_t chunk_bytes_;
    bool is_within_file_ = false;
    std::string remainder_;  ///< Bytes read beyond the end of the last chunk.
};

/// Converts offsets in consecutive chunks to line numbers.
class LineCounter {
public:
    /// Precondition: `parse_error` is in `chunk`. Calls are fastest in ascending order of offset.
    Diagnostic locate(const Chunk& chunk, const ParseError& parse_error);
    /// Advances past `chunk`, which has `line_break_count` line breaks.
    void advance(const Chunk& chunk, std::size_t line_break_count) noexcept;

private:
    std::uint64_t lines_before_chunk_ = 0;
    std::size_t offset_ = 0;
    std::uint64_t lines_before_offset_ = 0;
};

/// Iterates over games: `for (GameStream games(inputs); const PgnGame* game = games.next();)`.
class GameStream {
public:
    explicit GameStream(InputList inputs, PgnReader::ParseMode mode = PgnReader::ParseMode::main_line)
        : splitter_(std::move(inputs)), reader_(mode) {}

    const PgnGame* next();
    /// Adds the file name and line number to an error in the current game.
    Diagnostic locate(const ParseError& parse_error) { return lines_.locate(chunk_, parse_error); }

private:
    ChunkSplitter splitter_;
    PgnReader reader_;
    Chunk chunk_;
    LineCounter lines_;
};

}  // namespace formats
