#include "formats/io/input_reader.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include "base/ascii.hpp"
#include "book/error.hpp"
#include "formats/io/archive_source.hpp"
#include "formats/io/decoding_source.hpp"
#include "formats/io/decompressing_source.hpp"
#include "formats/io/text.hpp"
#include "formats/registry.hpp"

namespace formats {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxNestingDepth = 4;

bool is_archive(std::string_view extension) {
    return extension == ".zip" || extension == ".7z";
}

/// macOS creates a binary `._NAME` file for each file that it copies or zips.
bool is_resource_fork(const fs::path& path) {
    return path.filename().string().starts_with("._");
}

bool may_contain_text(const fs::path& member) {
    const std::string extension = get_content_extension(member);
    return extension.empty() || extension == ".txt" || extension == ".pgn" || is_archive(extension);
}

}  // namespace

std::string get_content_extension(const fs::path& path) {
    std::string extension = book::to_lower(path.extension().string());
    const bool compressed =
        extension == ".gz" || extension == ".zst" || extension == ".bz2" || extension == ".xz";
    return compressed ? book::to_lower(path.stem().extension().string()) : extension;
}

bool has_gzip_extension(const fs::path& path) {
    return book::to_lower(path.extension().string()) == ".gz";
}

bool has_archive_extension(const fs::path& path) {
    return is_archive(get_content_extension(path));
}

std::vector<fs::path> list_external_books(const fs::path& directory) {
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
        const Format* format = find_format_by_extension(entry.path());
        if (format != nullptr && format->read_book != nullptr && !is_resource_fork(entry.path()) &&
            entry.is_regular_file()) {
            paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths, {},
                      [](const fs::path& path) { return std::pair(find_format_by_extension(path), path); });
    return paths;
}

std::vector<fs::path> expand_directories(std::span<const fs::path> paths) {
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        std::error_code error;
        if (path == "-" || !fs::is_directory(path, error)) {
            if (error)
                throw book::Error(book::ErrorCode::not_found,
                                  "cannot read " + path.string() + ": " + error.message());
            files.push_back(path);
            continue;
        }
        std::vector<fs::path> found;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
            const std::string extension = get_content_extension(entry.path());
            const bool has_only_compression_suffix = extension.empty() && entry.path().has_extension();
            if ((extension == ".pgn" || is_archive(extension) || has_only_compression_suffix) &&
                !is_resource_fork(entry.path()) && entry.is_regular_file()) {
                found.push_back(entry.path());
            }
        }
        if (found.empty()) {
            std::string message = path.string() + " contains no .pgn file or archive";
            if (const std::vector<fs::path> books = list_external_books(path); !books.empty())
                message += "; a book must be given by its own path, such as " + books.front().string();
            throw book::Error(book::ErrorCode::bad_input, message);
        }
        std::ranges::sort(found);
        files.append_range(found);
    }
    return files;
}

InputList expand_inputs(const InputList& inputs) {
    InputList expanded;
    for (const Input& input : inputs) {
        if (input.is_path()) {
            for (const fs::path& file : expand_directories(std::array{fs::path(input.name())}))
                expanded.emplace_back(file).set_text_options(input.text_options());
        } else {
            expanded.push_back(input);
        }
    }
    return expanded;
}

std::string read_file(const Input& input) {
    InputReader reader({input});
    return reader.next() ? reader.read_to_end() : std::string();
}

std::string read_text_file(const Input& input) {
    InputReader reader({input}, InputReader::Content::text);
    std::string text = reader.next() ? reader.read_to_end() : std::string();
    if (text.starts_with(kUtf8ByteOrderMark)) text.erase(0, kUtf8ByteOrderMark.size());
    return text;
}

/// One level of archiving, with the compression around it.
struct InputReader::Layer {
    explicit Layer(ByteSource& compressed, std::size_t parallel_frame_count = 1)
        : archive(decompress(compressed, parallel_frame_count)) {}

    ByteSource& decompress(ByteSource& compressed, std::size_t parallel_frame_count) {
        ByteSource* source = &compressed;
        for (std::unique_ptr<ByteSource>& decompressor : decompressors) {
            decompressor =
                open_decompressing_source(*source, source == &compressed ? parallel_frame_count : 1);
            if (!decompressor) break;
            source = decompressor.get();
        }
        return *source;
    }

    std::array<std::unique_ptr<ByteSource>, kMaxNestingDepth> decompressors;
    ArchiveSource archive;
};

struct InputReader::OpenInput {
    OpenInput(const Input& input, std::size_t parallel_frame_count)
        : source(input.open()), size(input.get_size()) {
        layers.push_back(std::make_unique<Layer>(*source, parallel_frame_count));
    }

    /// Advances to the next stream that is neither an archive nor a skipped member.
    bool next(bool includes_books, bool includes_epd) {
        while (!layers.empty()) {
            ArchiveSource& archive = layers.back()->archive;
            if (!archive.next_member()) {
                layers.pop_back();
                continue;
            }
            const std::string& member = archive.member();
            if (member.empty()) return true;
            is_book_member = includes_books && has_format_kind(member, FormatKind::external_book);
            const bool is_epd_member = includes_epd && get_content_extension(member) == ".epd";
            if (is_resource_fork(member) || (!is_book_member && !is_epd_member && !may_contain_text(member)))
                continue;
            if (layers.size() > kMaxNestingDepth)
                throw book::Error(book::ErrorCode::bad_input,
                                  archive.name() + ": archives are nested too deeply");
            layers.push_back(std::make_unique<Layer>(archive));
        }
        return false;
    }

    std::unique_ptr<ByteSource> source;
    std::optional<std::uint64_t> size;
    std::vector<std::unique_ptr<Layer>> layers;
    bool is_book_member = false;
};

InputReader::InputReader(InputList inputs, Content content, BookMemberHandler on_book_member)
    : inputs_(std::move(inputs)), content_(content), on_book_member_(std::move(on_book_member)) {
    for (const Input& input : inputs_) {
        const std::optional<std::uint64_t> size = input.get_size();
        if (!size) {
            bytes_total_ = 0;
            break;
        }
        bytes_total_ += *size;
    }
}

InputReader::~InputReader() = default;

bool InputReader::next() {
    decoded_stream_.reset();
    while (open_next_stream()) {
        if (open_input_->is_book_member) {
            on_book_member_({open_input_->source->name(), name(),
                             [this](std::span<char> buffer) { return read_with_ratio_limit(buffer); }});
            continue;
        }
        if (content_ != Content::binary)
            decoded_stream_ =
                open_decoding_source(open_input_->layers.back()->archive, text_options().encoding);
        return true;
    }
    return false;
}

bool InputReader::open_next_stream() {
    while (!open_input_ || !open_input_->next(on_book_member_ != nullptr, content_ == Content::suite)) {
        closed_input_bytes_ = bytes_done();
        open_input_.reset();
        if (next_input_index_ == inputs_.size()) return false;
        open_input_ = std::make_unique<OpenInput>(inputs_[next_input_index_++], parallel_frame_count_);
    }
    return true;
}

const std::string& InputReader::name() const noexcept {
    return open_input_->layers.back()->archive.name();
}

const TextOptions& InputReader::text_options() const noexcept {
    return inputs_[next_input_index_ - 1].text_options();
}

std::size_t InputReader::read(std::span<char> buffer) {
    assert(open_input_ != nullptr);
    ByteSource& stream = decoded_stream_ ? *decoded_stream_ : open_input_->layers.back()->archive;
    std::size_t total_count = 0;
    while (total_count < buffer.size()) {
        const std::size_t count = stream.read(buffer.subspan(total_count));
        if (count == 0) break;
        total_count += count;
    }
    return total_count;
}

void InputReader::check_compression_ratio(std::uint64_t decompressed_bytes) const {
    // Books and opening name tables have much lower compression ratios.
    constexpr std::uint64_t kRatioCheckThreshold = std::uint64_t{32} << 20;
    constexpr std::uint64_t kMaxCompressionRatio = 50;
    if (decompressed_bytes >
        std::max(kRatioCheckThreshold, kMaxCompressionRatio * open_input_->source->bytes_read())) {
        throw book::Error(book::ErrorCode::bad_input,
                          name() + " decompresses to more than 50 times its size; decompress it first");
    }
}

std::size_t InputReader::read_with_ratio_limit(std::span<char> buffer) {
    const std::size_t count = read(buffer);
    check_compression_ratio(open_input_->layers.back()->archive.bytes_read());
    return count;
}

std::string InputReader::read_to_end() {
    constexpr std::uint64_t kMaxSize = std::uint64_t{4} << 30;
    const bool is_member = open_input_->layers.size() > 1;
    const std::uint64_t file_size = is_member ? 0 : open_input_->size.value_or(0);
    std::string bytes;
    // An uncompressed file needs only one iteration.
    std::size_t size = 0;
    for (std::size_t capacity = file_size + 1; size == bytes.size(); capacity *= 2) {
        if (std::max(size, file_size) > kMaxSize)
            throw book::Error(book::ErrorCode::bad_input, name() + " exceeds the size limit of 4 GB");
        check_compression_ratio(size);
        bytes.resize(std::min(capacity, kMaxSize + 1));
        size += read(std::span(bytes).subspan(size));
    }
    bytes.resize(size);
    return bytes;
}

std::uint64_t InputReader::bytes_done() const noexcept {
    if (!open_input_) return closed_input_bytes_;
    // libarchive seeks to detect the format, so some bytes are read twice.
    return closed_input_bytes_ +
           std::min(open_input_->source->bytes_read(), open_input_->size.value_or(UINT64_MAX));
}

}  // namespace formats
