#pragma once

#include <concepts>
#include <filesystem>
#include <ranges>
#include <vector>

#include "formats/io/byte_source.hpp"
#include "formats/io/text_options.hpp"

namespace formats {

/// Describes one input of a reader: a path, a memory buffer or a stream. Readers decompress all three.
class Input {
public:
    /// A file or directory; `-` is standard input.
    template <std::convertible_to<std::filesystem::path> Path>
    Input(const Path& path)  // NOLINT(*-explicit-*): a path is an input.
        : name_(std::filesystem::path(path).string()) {}

    /// Does not copy `bytes`, which must stay valid until reading ends.
    static Input from_bytes(std::string name, std::string_view bytes) { return {std::move(name), bytes, {}}; }
    /// A regular file whose messages and format follow from `name` instead of `path`, such as an upload.
    static Input from_named_file(std::string name, std::filesystem::path path) {
        Input input(std::move(name), std::nullopt, {});
        input.named_file_path_ = std::move(path);
        return input;
    }
    /// A stream can be read only once and is not seekable, so it cannot be a 7z archive.
    static Input from_stream(std::string name, ReadCallback read) {
        return {std::move(name), std::nullopt, std::move(read)};
    }

    /// The path or the given name. It appears in messages, and its extension selects the format.
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] bool is_path() const noexcept { return !bytes_ && !read_ && named_file_path_.empty(); }
    /// Returns the size in bytes before decompression, or nullopt for a pipe or a stream.
    [[nodiscard]] std::optional<std::uint64_t> get_size() const;
    /// Returns the bytes before decompression. Throws `std::system_error` if the file cannot be opened.
    [[nodiscard]] std::unique_ptr<ByteSource> open() const;

    [[nodiscard]] const TextOptions& text_options() const noexcept { return text_options_; }
    void set_text_options(const TextOptions& options) { text_options_ = options; }

private:
    Input(std::string name, std::optional<std::string_view> bytes, ReadCallback read)
        : name_(std::move(name)), bytes_(bytes), read_(std::move(read)) {}

    std::string name_;
    // At most one of these is set.
    std::optional<std::string_view> bytes_;
    ReadCallback read_;
    std::filesystem::path named_file_path_;
    TextOptions text_options_;
};

/// The inputs of a reader, in order. Converts implicitly from a container of paths or inputs.
class InputList : public std::vector<Input> {
public:
    InputList() = default;
    InputList(std::initializer_list<Input> inputs) : std::vector<Input>(inputs) {}

    template <std::ranges::common_range Range>
        requires std::same_as<std::ranges::range_value_t<Range>, Input> ||
                 (std::same_as<std::ranges::range_value_t<Range>, std::filesystem::path> &&
                  !std::same_as<Range, std::filesystem::path>)
    InputList(const Range& inputs)  // NOLINT(*-explicit-*)
        : std::vector<Input>(inputs.begin(), inputs.end()) {}

    void set_text_options(const TextOptions& options) {
        for (Input& input : *this) input.set_text_options(options);
    }
};

}  // namespace formats
