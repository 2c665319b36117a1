#include "formats/io/overwrite_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/crc32.hpp"
#include "book/error.hpp"
#include "formats/io/input_reader.hpp"
#include "formats/io/output_file.hpp"
#include "formats/registry.hpp"
#include "formats/split/split_file.hpp"

namespace formats {
namespace {

namespace fs = std::filesystem;

bool has_valid_checksum(const fs::path& file) {
    InputReader inputs({file});
    if (!inputs.next()) return false;
    ExportChecksum checksum;
    const std::size_t line_size = checksum.format_line().size();
    std::string block(1 << 16, '\0');
    std::string tail;  // The last bytes that were read. They are not in `checksum`.
    while (const std::size_t size = inputs.read(block)) {
        tail.append(block, 0, size);
        const std::size_t content_size = tail.size() - std::min(tail.size(), line_size);
        checksum.add(std::string_view(tail).substr(0, content_size));
        tail.erase(0, content_size);
    }
    return tail == checksum.format_line();
}

/// Returns a description of the content of `file` if it cannot be regenerated, and null otherwise.
const char* detect_protected_content(const fs::path& file) {
    std::string prefix(4096, '\0');
    InputReader inputs({file});
    prefix.resize(inputs.next() ? inputs.read(prefix) : 0);
    if (prefix.starts_with(kSplitMagic)) return nullptr;  // It may contain the tags of stored games.
    const Format* format = find_format_by_signature(prefix);
    if (prefix.starts_with(kModelSignature)) return "a move-prediction model";
    if (format != nullptr && format->kind == FormatKind::native_book) return "a book";
    const bool is_pgn =
        has_format_kind(file, FormatKind::games) ? !prefix.empty() : prefix.contains("[Event \"");
    if (!is_pgn) return nullptr;
    if (!prefix.contains(kAnnotatorTag)) return "PGN that bookctl did not write";
    const bool is_variations = prefix.contains(fmt::format("[Event \"{}\"]", kVariationsEvent));
    return is_variations && !has_valid_checksum(file) ? "an export that has been edited since" : nullptr;
}

}  // namespace

void ExportChecksum::add(std::string_view text) noexcept {
    crc_ = book::compute_crc32(text, crc_);
}

std::string ExportChecksum::format_line() const {
    return fmt::format("% bookctl checksum {:08x}\n", crc_);
}

std::vector<fs::path> get_input_paths(const InputList& inputs) {
    std::vector<fs::path> paths;
    for (const Input& input : inputs) {
        if (input.is_path()) paths.emplace_back(input.name());
    }
    return paths;
}

void check_overwrite(const fs::path& target, std::span<const fs::path> inputs, bool force) {
    const auto throw_target_error = [&](book::ErrorCode code, const std::string& reason) {
        throw book::Error(code, target.string() + reason);
    };
    std::error_code error;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(target, input == "-" ? "/dev/stdin" : input, error) ||
            fs::absolute(target).lexically_normal() == fs::absolute(input).lexically_normal()) {
            throw_target_error(book::ErrorCode::invalid_argument,
                               " is also an input of this command; write to another file");
        }
    }
    const bool target_exists = fs::exists(target, error);
    if (target_exists && !fs::is_regular_file(target, error))
        throw_target_error(book::ErrorCode::already_exists, " is not a regular file");
    const OutputFile writability_probe(target);
    if (const char* content = force || !target_exists ? nullptr : detect_protected_content(target))
        throw ProtectedFileError(fmt::format("{} is {}; choose another name", target.string(), content));
}

void check_new_file(const fs::path& target, std::span<const fs::path> inputs, bool force) {
    check_overwrite(target, inputs, /*force=*/true);
    if (!force && fs::exists(target) && !fs::is_empty(target))
        throw ProtectedFileError(target.string() + " exists; choose another name");
}

}  // namespace formats
