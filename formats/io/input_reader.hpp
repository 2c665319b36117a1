#pragma once

#include "formats/io/input.hpp"

namespace formats {

/// Returns the lower-case extension, ignoring a compression suffix: `.pgn` for `a.PGN.zst`.
std::string get_content_extension(const std::filesystem::path& path);

bool has_gzip_extension(const std::filesystem::path& path);
/// True for `.zip` and `.7z`.
bool has_archive_extension(const std::filesystem::path& path);

/// Returns the readable external books under `directory`, sorted by the order of the registry and by path.
std::vector<std::filesystem::path> list_external_books(const std::filesystem::path& directory);
/// Returns `paths` with each directory replaced by the sorted PGN files and archives under it. Throws
/// `book::Error` if a path does not exist or a directory has no such file.
std::vector<std::filesystem::path> expand_directories(std::span<const std::filesystem::path> paths);
/// Applies `expand_directories` to the inputs that are paths.
InputList expand_inputs(const InputList& inputs);

/// Returns the decompressed content of `input`. Throws `book::Error` if it exceeds 4 GB, or if it exceeds 32
/// MB and the compression ratio exceeds 50.
std::string read_file(const Input& input);
/// Like `read_file`, but decodes the text and removes its byte order mark.
std::string read_text_file(const Input& input);

/// An archive member with the extension of an external book.
struct BookMember {
    std::string archive_name;
    std::string name;   ///< Starts with `archive_name`.
    ReadCallback read;  ///< Like `InputReader::read_with_ratio_limit`. Valid until the handler returns.
};
using BookMemberHandler = std::function<void(const BookMember&)>;

/// Reads inputs as a sequence of decompressed streams. An archive yields one stream for each member that may
/// contain text, and passes its books to `on_book_member`. A truncated or corrupt archive throws
/// `book::Error`.
class InputReader {
public:
    enum class Content : std::uint8_t {
        binary,
        text,   ///< Converted to UTF-8 if it has a byte order mark or its input has an encoding.
        suite,  ///< Like `text`, and an archive also yields its EPD members.
    };

    explicit InputReader(InputList inputs, Content content = Content::binary,
                         BookMemberHandler on_book_member = {});
    InputReader(const InputReader&) = delete;
    InputReader& operator=(const InputReader&) = delete;
    ~InputReader();

    /// Lets the inputs that are opened later decode `frame_count` zstd frames at once.
    void set_parallel_frame_count(std::size_t frame_count) noexcept { parallel_frame_count_ = frame_count; }
    /// Advances to the next stream. Returns false at the end.
    bool next();
    [[nodiscard]] const std::string& name() const noexcept;
    [[nodiscard]] const TextOptions& text_options() const noexcept;
    /// Fills `buffer` unless the stream ends first, and returns the byte count. Precondition: `next` returned
    /// true.
    std::size_t read(std::span<char> buffer);
    /// Like `read`, but throws `book::Error` once the stream exceeds 32 MB with a compression ratio above 50.
    std::size_t read_with_ratio_limit(std::span<char> buffer);
    /// Returns the rest of the stream, with the limits of `read_file`.
    std::string read_to_end();

    /// Both count bytes before decompression. The total is 0 if the size of any input is unknown.
    [[nodiscard]] std::uint64_t bytes_done() const noexcept;
    [[nodiscard]] std::uint64_t bytes_total() const noexcept { return bytes_total_; }

private:
    struct Layer;
    struct OpenInput;

    /// Advances to the next stream, which may be a book.
    bool open_next_stream();
    void check_compression_ratio(std::uint64_t decompressed_bytes) const;

    InputList inputs_;
    Content content_;
    BookMemberHandler on_book_member_;
    std::size_t parallel_frame_count_ = 1;
    std::size_t next_input_index_ = 0;
    std::unique_ptr<OpenInput> open_input_;
    std::unique_ptr<ByteSource> decoded_stream_;  ///< Null if the stream is not converted.
    std::uint64_t closed_input_bytes_ = 0;
    std::uint64_t bytes_total_ = 0;
};

}  // namespace formats
