#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "book/error.hpp"
#include "formats/io/input.hpp"

namespace formats {

/// Every PGN file that bookctl writes has this line among its first tags.
inline constexpr std::string_view kAnnotatorTag = "[Annotator \"bookctl\"]";

/// The Event tag of a book exported as variations, which users may edit afterwards.
inline constexpr std::string_view kVariationsEvent = "Opening book";

/// The checksum in the last line of such an export, which detects edits.
class ExportChecksum {
public:
    void add(std::string_view text) noexcept;
    [[nodiscard]] std::string format_line() const;

private:
    std::uint32_t crc_ = 0;
};

/// The target of a write has content that cannot be regenerated. The caller can retry with `force`.
class ProtectedFileError : public book::Error {
public:
    explicit ProtectedFileError(const std::string& message)
        : Error(book::ErrorCode::already_exists, message) {}
};

/// Returns the paths among `inputs`.
std::vector<std::filesystem::path> get_input_paths(const InputList& inputs);

/// Throws `book::Error` if `target` is one of `inputs` or is not writable. Unless `force` is set, throws
/// `ProtectedFileError` if `target` is a book, or PGN other than unmodified output of bookctl.
void check_overwrite(const std::filesystem::path& target, std::span<const std::filesystem::path> inputs,
                     bool force);
/// Like `check_overwrite`, but protects every file that is not empty.
void check_new_file(const std::filesystem::path& target, std::span<const std::filesystem::path> inputs,
                    bool force);

}  // namespace formats
